// libdevice chooses among variants with __nvvm_reflect, which LLVM folds early in its pipeline.
#define DEVICE extern "C" __attribute__((device))
DEVICE float __nv_sinf(float), __nv_powf(float, float), __nv_sqrtf(float), __nv_fmaxf(float, float);
DEVICE double __nv_atan2(double, double);

extern "C" __attribute__((global)) void controls(float *out, double *wide) {
  out[0] = __nv_sinf(out[1]) + __nv_powf(out[2], out[3]) / __nv_fmaxf(__nv_sqrtf(out[4]), 1);
  wide[0] = __nv_atan2(wide[1], 2);
}
