// Random programs. Each is a web of functions `int (int, int)` named PREFIX_f0, PREFIX_f1..., made of statements that
// exercise what its language lowers in a special way. In the templates, `$` is the prefix, `#` a number, CALL a call of
// some function, and FUNCTION the name of one.

const PORTABLE = [
  'x += CALL;',
  'if (x > #) y = CALL; else y ^= #;',
  'for (int i = 0; i < (y & 15); i++) { x += $_table[(x + i) & 3] * #; if (x == #) break; }',
  'switch (x & 7) { case 0: y += #; break; case 3: y = CALL; case 5: x--; break; default: x *= y; }',
  '{ struct $_pair pair = { x, #.5f, { 1, 2 } }; x = $_sum(pair) + (int)(pair.weight * y); }',
  '{ $_ints v = { x, y, #, x }; v = v * v + __builtin_shufflevector(v, v, 3, 0, 1, 2); x = v[y & 3]; }',
  'x = x < y ? (int)((float)x / #.25f) : -y << (x & 3);',
  '{ int cells[6] = { #, #, #, #, #, # }; cells[x & 3] = y; x = cells[y & 3]; }',
  '{ enum { LOW = -#, HIGH = # } level = x ? LOW : HIGH; y += level; }',
  '$_counter += x; y += "text #"[x & 3];',
  'do { x = x / 3 + __builtin_popcount(y); } while (x > # && y--);',
];

const HOSTED = [
  '{ static int calls = #; x += calls++; }',
  '{ static int (*const choices[])(int, int) = { FUNCTION, FUNCTION }; x = choices[y & 1](x, #); }',
  'x += __atomic_fetch_add(&$_counter, y, __ATOMIC_ACQ_REL); __atomic_thread_fence(__ATOMIC_SEQ_CST);',
  '__atomic_compare_exchange_n(&$_counter, &x, y, 1, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);',
  '{ static __thread long mine; mine += x; y = (int)mine; }',
  '{ __int128 wide = ((__int128)x << 70) + #; long double real = y * #.1L; x = (int)(wide / (y | 1)) + (int)real; }',
  '__asm__ volatile("addl %1, %0" : "+r"(x) : "r"(y) : "cc");',
  'x += $_variadic(#, y, #.5, "more");',
  'if (__builtin_expect(x == #, 0)) __builtin_trap();',
];

const HOSTED_PRELUDE = `
static int $_variadic(int first, ...) {
  __builtin_va_list rest; __builtin_va_start(rest, first); first += __builtin_va_arg(rest, int); __builtin_va_end(rest);
  return first;
}`;

const TEMPLATES = `
namespace $ {
template <typename T, int N> struct Box {
  T items[N]; static constexpr int size = N;
  DEVICE T at(int i) const { return items[i % N]; }
};
template <typename... T> DEVICE int sum(T... values) { return (0 + ... + values); }
}`;
const TEMPLATE_USES = [
  '{ $::Box<short, # + 1> box{}; box.items[0] = x; y += box.at(y) + box.size; }',
  'x = $::sum(x, #L, (char)y);',
  '{ auto twice = [&](auto z) { return z + z + CALL; }; x = twice(y) + (int)twice(#.5f); }',
];

const C_FAMILY = {
  c: {
    prelude: `${HOSTED_PRELUDE}\nint $_counter;\n__attribute__((constructor)) static void $_start(void) { $_counter = $_f0(1, 2); }`,
    epilogue: 'int $_alias(int, int) __attribute__((alias("$_f0")));',
    statements: [
      ...HOSTED,
      '{ int row[(x & 7) + 1]; row[y & 7] = #; x += $_variadic(1, row); }',
      '{ __label__ a, b; static void *const to[] = { &&a, &&b }; goto *to[x & 1]; a: y += #; b: x += y; }',
      '{ _Complex double z = x + #.0i; z *= z; y = (int)__imag__ z; }',
    ],
  },
  'c++': {
    prelude: `#define DEVICE
${HOSTED_PRELUDE}${TEMPLATES}
int $_counter = $_f0(1, 2);
namespace $ {
struct Error { int code; };
struct Guard { int &count; ~Guard() { count--; } };
struct Base { virtual ~Base() {} virtual int apply(int x) const = 0; int self(int x) { return x; } };
struct Other { virtual int size() { return 1; } };
template <int N> struct Step : Other, virtual Base { int apply(int x) const override { return $_f0(x, N); } };
inline int shared() { static int once = $_f0(3, 4); return once; }
}`,
    statements: [
      ...HOSTED,
      ...TEMPLATE_USES,
      'try { $::Guard guard{y}; x = CALL; } catch (const $::Error &error) { x = error.code; } catch (...) { throw; }',
      'if (x == #) throw $::Error{y};',
      '{ $::Base *base = new $::Step<#>; x = base->apply(y) + !dynamic_cast<$::Other *>(base); delete base; }',
      '{ $::Step<#> step; int ($::Base::*method)(int) = &$::Base::self; x = (step.*method)($::shared()); }',
    ],
  },
  opencl: {
    constant: '__constant',
    prelude: '__global int $_counter;',
    epilogue: `__kernel __attribute__((reqd_work_group_size(8, 1, 1)))
void $_kernel(__global float4 *out, read_only image2d_t image, sampler_t sampler) {
  __local int tile[8]; tile[get_local_id(0)] = $_f0(1, 2); barrier(CLK_LOCAL_MEM_FENCE);
  *out = read_imagef(image, sampler, (int2)(tile[0], tile[1]));
}`,
    statements: [
      '{ float4 v = (float4)(x, y, #, 1); x = (int)dot(sin(v), v.wzyx); }',
      'x += atomic_add(&$_counter, y) + get_global_id(# % 3);',
      '{ uchar8 bytes = convert_uchar8_sat((int8)(x)); y = clamp(y, 0, #) + bytes.s5; }',
      '{ __generic int *any = x ? (__generic int *)&y : (__generic int *)&$_counter; *any += #; }',
    ],
  },
  cuda: {
    qualifier: '__attribute__((device))',
    constant: '__attribute__((constant))',
    prelude: `#define DEVICE __attribute__((device))${TEMPLATES}\nDEVICE int $_counter;`,
    epilogue: '__attribute__((global, launch_bounds(64))) void $_kernel(int *out) { *out = $_f0(1, 2); }',
    statements: [
      ...TEMPLATE_USES,
      '{ __attribute__((shared)) int tile[32]; tile[__nvvm_read_ptx_sreg_tid_x()] = x; __syncthreads(); y += tile[# & 31]; }',
      'x += __nvvm_atom_add_gen_i(&$_counter, y);',
      'asm("add.s32 %0, %0, %1;" : "+r"(x) : "r"(y));',
    ],
  },
};

const RUST_PRELUDE = `#![allow(warnings)]
use std::sync::atomic::{AtomicI32, Ordering};
static COUNTER: AtomicI32 = AtomicI32::new(1);
enum Shape { Dot, Line(i32), Box { width: i16, height: f32 } }
trait Apply { fn apply(&self, x: i32) -> i32; }
struct Step<const N: i32>;
impl<const N: i32> Apply for Step<N> { fn apply(&self, x: i32) -> i32 { x ^ N } }
struct Guard(i32);
impl Drop for Guard { fn drop(&mut self) { COUNTER.fetch_sub(self.0, Ordering::SeqCst); } }`;

const RUST = [
  'x = x.wrapping_add(CALL);',
  'if x > # { y = CALL; } else { y /= x; }',
  'for i in 0..y & 15 { x ^= [#, #, #, #][i as usize]; }',
  'y = match std::hint::black_box(Shape::Line(x)) { Shape::Dot => #, Shape::Line(n) => n, Shape::Box { height, .. } => height as i32 };',
  '{ let step: &dyn Apply = if x > 0 { &Step::<#> } else { &Step::<#> }; x = step.apply(y); }',
  '{ let _guard = Guard(x); y = CALL; }',
  'x = COUNTER.swap(y, Ordering::AcqRel) + ((x as i128) << 70 >> (y & 63)) as i32;',
  'assert!(x != #, "x is {x}");',
  'x = Some(y).filter(|z| *z > #).map_or(x, |z| z * 2);',
];

function fill(random, template, prefix, callees) {
  return template
    .replace(/CALL/g, 'FUNCTION(y, x ^ #)')
    .replace(/FUNCTION/g, () => random.pick(callees))
    .replace(/#(?![a-z[!])/g, () => random.below(100))
    .replaceAll('$', prefix);
}

function bodyOf(random, statements) {
  return Array.from({ length: 1 + random.below(4) }, () => `  ${random.pick(statements)}\n`).join('');
}

function rustText(random, names, imports) {
  const define = (name, at) =>
    `${at === 0 || random.oneIn(2) ? '#[no_mangle] pub extern "C-unwind"' : random.pick(['', '#[inline(never)]'])} ` +
    `fn ${name}(mut x: i32, mut y: i32) -> i32 { unsafe {\n${bodyOf(random, RUST)}  x ^ y\n} }`;
  const declarations = imports.map((name) => `extern "C-unwind" { fn ${name}(x: i32, y: i32) -> i32; }`);
  return [RUST_PRELUDE, ...declarations, ...names.map(define)].join('\n');
}

function cText(random, names, imports, { qualifier = '', constant = '', prelude, epilogue = '', statements }) {
  const kinds = [
    '',
    '',
    'static',
    'static __attribute__((noinline))',
    '__attribute__((weak))',
    '__attribute__((cold))',
  ];
  const heads = names.map((name, at) => `${qualifier} ${at ? random.pick(kinds) : ''} int ${name}(int x, int y)`);
  return [
    ...imports.map((name) => `${qualifier} int ${name}(int, int);`),
    ...heads.map((head) => `${head};`),
    'typedef int $_ints __attribute__((vector_size(16)));',
    'struct $_pair { int count; float weight; char tags[2]; };',
    `static ${constant} const int $_table[4] = { #, #, #, # };`,
    `${qualifier} static int $_sum(struct $_pair pair) { return pair.count + pair.tags[1]; }`,
    prelude,
    ...heads.map((head) => `${head} {\n${bodyOf(random, random.pick([PORTABLE, statements]))}  return x ^ y;\n}`),
    epilogue,
  ].join('\n');
}

/** PREFIX_f0 is always exported. `imports` are functions of another program that this one may call. */
export function randomProgram(random, language, prefix, functionCount, imports = []) {
  const names = Array.from({ length: functionCount }, (_, at) => `${prefix}_f${at}`);
  const text =
    language === 'rust' ? rustText(random, names, imports) : cText(random, names, imports, C_FAMILY[language]);
  return fill(random, text, prefix, [...names, ...imports]);
}
