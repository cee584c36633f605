// Builtins that between them read each of ROCm's constants, and whose code changes under fast math.
kernel void controls(global float *out, global const float *in, global double *wide, local int *shared) {
  size_t id = get_global_id(0);
  float x = in[id], y = in[get_local_size(0)];
  shared[get_local_id(0)] = ilogb(x);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = sin(x) * exp(y) + pow(x, y) / sqrt(y) + fmax(log(x), hypot(x, y)) + shared[0];
  wide[id] = atan2(wide[id], 2.0) + cbrt(wide[0]);
#ifdef WAVES
  out[0] = sub_group_reduce_add(x) + get_sub_group_size();
#endif
}
