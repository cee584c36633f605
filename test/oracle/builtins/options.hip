// As options.cl.
#define DEVICE extern "C" __attribute__((device))
DEVICE float __ocml_pow_f32(float, float), __ocml_sqrt_f32(float), __ocml_rsqrt_f32(float), __ocml_acosh_f32(float);
DEVICE unsigned long __ockl_get_local_id(unsigned);

extern "C" __attribute__((global)) void options(float *out) {
  out[__ockl_get_local_id(0)] =
      __ocml_pow_f32(out[0], out[1]) + __ocml_sqrt_f32(out[2]) + __ocml_rsqrt_f32(out[3]) * __ocml_acosh_f32(out[5]);
}
