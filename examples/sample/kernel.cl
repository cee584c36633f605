// llvm: 14 -- -target spir64 -cl-std=CL1.2 -O1
__attribute__((overloadable)) float sin(float);

kernel void wave(global float *height, float phase) { *height = sin(phase); }
