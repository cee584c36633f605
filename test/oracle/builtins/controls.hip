// HIP's headers call ocml and ockl by these names.
#define DEVICE extern "C" __attribute__((device))
DEVICE float __ocml_sin_f32(float), __ocml_sqrt_f32(float), __ocml_pow_f32(float, float);
DEVICE unsigned long __ockl_get_local_size(unsigned);
DEVICE int __ockl_wfred_add_i32(int);

extern "C" __attribute__((global)) void controls(float *out, int *counts) {
  unsigned long size = __ockl_get_local_size(0);
  out[size] = __ocml_sin_f32(out[1]) + __ocml_pow_f32(out[2], out[3]) / __ocml_sqrt_f32(out[4]);
  counts[0] = __ockl_wfred_add_i32(counts[size]);
}
