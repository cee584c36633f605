// Small, so that it can be compiled under every option, and with builtins that read each floating-point constant.
kernel void options(global float *out) {
  out[get_local_id(0)] = pow(out[0], out[1]) + sqrt(out[2]) + rsqrt(out[3]) + log(out[4]) * acosh(out[5]);
}
