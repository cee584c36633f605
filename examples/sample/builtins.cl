// llvm: 14 -- -target spir64 -cl-std=CL1.2 -O1 -fno-inline
// A builtin library in miniature: overloads, a shared helper, a table, a flag and a hardware instruction.
#define BUILTIN __attribute__((overloadable))
typedef float float4 __attribute__((ext_vector_type(4)));

extern constant int __bif_flag_FastRelaxedMath;
float __hardware_sin(float);
float __hardware_floor(float);

static constant float taylor[] = {1.0f, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880, -1.0f / 39916800};

static float series(float x, int terms) {
  float sum = 0;
  while (terms--) sum = sum * x * x + taylor[terms];
  return sum * x;
}

float __reduce(float x) { return x - 6.2831853f * __hardware_floor(x * 0.15915494f + 0.5f); }

BUILTIN float sin(float x) {
  return __bif_flag_FastRelaxedMath ? __hardware_sin(x) : series(__reduce(x), x < 0.1f && x > -0.1f ? 2 : 6);
}

BUILTIN float cos(float x) { return series(__reduce(x + 1.5707963f), 6); }
BUILTIN float4 sin(float4 x) { return (float4)(sin(x.x), sin(x.y), sin(x.z), sin(x.w)); }
BUILTIN float4 cos(float4 x) { return (float4)(cos(x.x), cos(x.y), cos(x.z), cos(x.w)); }
BUILTIN float mix(float a, float b, float share) { return a + (b - a) * share; }
BUILTIN float4 mix(float4 a, float4 b, float share) { return a + (b - a) * share; }
