// Written by scripts/rules-header.js. Change the tables that it reads, and run it again.
// clang-format off

#ifndef BIFPACK_DETAIL_RULES_HPP
#define BIFPACK_DETAIL_RULES_HPP

#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace bifpack::detail::rules {

enum class View {
  Narrow = 1,
  Wide = 2,
  Both = 3,
};

enum class GlobalKind {
  Function = 0,
  Variable = 1,
  Alias = 2,
  IFunc = 3,
};

enum class Linkage {
  External = 0,
  Appending = 2,
  Internal = 3,
  ExternWeak = 7,
  Common = 8,
  Private = 9,
  AvailableExternally = 12,
  Weak = 16,
  WeakOdr = 17,
  LinkOnce = 18,
  LinkOnceOdr = 19,
};

namespace symbolFlag {
constexpr int Defined = 4;
constexpr int Local = 8;
constexpr int Copied = 16;
constexpr int Aliased = 32;
constexpr int KindShift = 8;
constexpr int LinkageShift = 10;
constexpr int VisibilityShift = 15;
constexpr int Stored = 131071;
constexpr int Copyable = 131072;
constexpr int Isolated = 262144;
constexpr int Exposed = 524288;
constexpr int AliasCopy = 1048576;
constexpr int Root = 2097152;
}

namespace sectionFlag {
constexpr int HasAssembly = 4;
constexpr int OriginShift = 3;
}

namespace frame {
constexpr uint64_t Version = 2;
constexpr uint64_t FooterBytes = 20;
constexpr uint64_t IdBytes = 8;
constexpr uint64_t HeadBytes = 12;
constexpr uint64_t EntryBytes = 8;
constexpr uint64_t MostParts = 1024;
constexpr uint64_t RecordWords = 3;
}

namespace tags {
constexpr llvm::StringLiteral magic = "BIFINDEX";
constexpr llvm::StringLiteral facts = "FACT";
constexpr llvm::StringLiteral checksums = "SUMS";
constexpr llvm::StringLiteral lengths = "LENS";
constexpr llvm::StringLiteral preset = "DICT";
constexpr llvm::StringLiteral sizes = "SIZE";
}

struct IndexTables {
enum Table {
  EntrySections = 0,
  SectionFlags = 1,
  MemberOffsets = 2,
  Members = 3,
  SymbolFlags = 4,
  NameOffsets = 5,
  OriginalLengths = 6,
  Homes = 7,
  Ordinals = 8,
  Sizes = 9,
  Twins = 10,
  EdgeOffsets = 11,
  Edges = 12,
  Roots = 13,
  Buckets = 14,
  NarrowNeeds = 15,
  WideNeeds = 16,
  ListOffsets = 17,
  Lists = 18,
  Hints = 19,
  TableCount = 20,
};
enum Part {
  OutlinePart = 0,
  MemberPart = 1,
  SymbolPart = 2,
  ListPart = 3,
  BucketPart = 4,
  PartCount = 5,
};
static constexpr Table Columns[] = {
  EntrySections, SectionFlags, Roots, MemberOffsets, Members, SymbolFlags, OriginalLengths, Homes, Ordinals, Sizes, Twins, NarrowNeeds, WideNeeds, EdgeOffsets, Edges, NameOffsets, ListOffsets, Lists, Buckets, Hints,
};
static constexpr size_t ColumnStarts[] = {
  0, 3, 5, 16, 18, 20,
};
static constexpr unsigned PageShifts[] = {
  30, 4, 5, 6, 7,
};
static constexpr llvm::StringRef Tags[] = {
  "OUTL", "MEMB", "SYMS", "LIST", "HASH",
};
static constexpr size_t MostRows = 128;
};

enum class Form {Boolean, Whole, Float, Processor};

struct Kind { Form form; int64_t least, most, step; llvm::StringLiteral accepts; };

namespace kinds {
constexpr Kind Boolean = {Form::Boolean, 0, 1, 1, "true, false, 1 or 0"};
constexpr Kind Signed = {Form::Whole, -2147483648, 2147483647, 1, "a whole number from -2147483648 to 2147483647"};
constexpr Kind Unsigned = {Form::Whole, 0, 4294967295, 1, "a whole number from 0 to 4294967295"};
constexpr Kind Float = {Form::Float, 0, 0, 1, "a decimal number that fits a float, such as 83.3"};
constexpr Kind Processor = {Form::Processor, 6000, 99999, 1, "a processor such as gfx90a, or its number (1000 x major + 100 x minor + stepping) such as 9010"};
constexpr Kind CodeObjectVersion = {Form::Whole, 400, 600, 100, "400, 500 or 600"};
constexpr Kind WaveSizeLog2 = {Form::Whole, 5, 6, 1, "a whole number from 5 to 6"};
}

enum class Option {None, Processor, CodeObjectVersion, WideWaves, WaveSizeLog2, FiniteMath, UnsafeMath, FlushedDenormals, ExactSqrt};

struct Flag { llvm::StringLiteral name, global, oldGlobal; Kind kind; Option follows; bool wasInteger; };

constexpr Flag Flags[] = {
  {"PlatformType", "__bif_flag_PlatformType", "__PlatformType", kinds::Unsigned, Option::None, false},
  {"RenderFamily", "__bif_flag_RenderFamily", "__RenderFamily", kinds::Unsigned, Option::None, false},
  {"FlushDenormals", "__bif_flag_FlushDenormals", "__FlushDenormals", kinds::Boolean, Option::None, false},
  {"FastRelaxedMath", "__bif_flag_FastRelaxedMath", "__FastRelaxedMath", kinds::Boolean, Option::None, false},
  {"DashGSpecified", "__bif_flag_DashGSpecified", "__DashGSpecified", kinds::Boolean, Option::None, false},
  {"OptDisable", "__bif_flag_OptDisable", "__OptDisable", kinds::Boolean, Option::None, false},
  {"MadEnable", "__bif_flag_MadEnable", "__MadEnable", kinds::Boolean, Option::None, false},
  {"UseMathWithLUT", "__bif_flag_UseMathWithLUT", "__UseMathWithLUT", kinds::Boolean, Option::None, false},
  {"UseNativeFP32GlobalAtomicAdd", "__bif_flag_UseNativeFP32GlobalAtomicAdd", "__UseNativeFP32GlobalAtomicAdd", kinds::Boolean, Option::None, false},
  {"UseNativeFP16AtomicMinMax", "__bif_flag_UseNativeFP16AtomicMinMax", "__UseNativeFP16AtomicMinMax", kinds::Boolean, Option::None, false},
  {"UseNativeBF16Conversion", "__bif_flag_UseNativeBF16Conversion", "__UseNativeBF16Conversion", kinds::Boolean, Option::None, false},
  {"HasInt64SLMAtomicCAS", "__bif_flag_HasInt64SLMAtomicCAS", "__HasInt64SLMAtomicCAS", kinds::Boolean, Option::None, false},
  {"UseNativeFP64GlobalAtomicAdd", "__bif_flag_UseNativeFP64GlobalAtomicAdd", "__UseNativeFP64GlobalAtomicAdd", kinds::Boolean, Option::None, false},
  {"UseNative64BitIntBuiltin", "__bif_flag_UseNative64BitIntBuiltin", "__UseNative64BitIntBuiltin", kinds::Boolean, Option::None, false},
  {"UseBfn", "__bif_flag_UseBfn", "__UseBfn", kinds::Boolean, Option::None, false},
  {"HasThreadPauseSupport", "__bif_flag_HasThreadPauseSupport", "__HasThreadPauseSupport", kinds::Boolean, Option::None, false},
  {"UseNative64BitFloatBuiltin", "__bif_flag_UseNative64BitFloatBuiltin", "__UseNative64BitFloatBuiltin", kinds::Boolean, Option::None, false},
  {"hasHWLocalThreadID", "__bif_flag_hasHWLocalThreadID", "__hasHWLocalThreadID", kinds::Boolean, Option::None, false},
  {"CRMacros", "__bif_flag_CRMacros", "__CRMacros", kinds::Boolean, Option::None, false},
  {"APIRS", "__bif_flag_APIRS", "__APIRS", kinds::Boolean, Option::None, false},
  {"IsSPIRV", "__bif_flag_IsSPIRV", "__IsSPIRV", kinds::Boolean, Option::None, false},
  {"ProfilingTimerResolution", "__bif_flag_ProfilingTimerResolution", "__ProfilingTimerResolution", kinds::Float, Option::None, true},
  {"UseLSC", "__bif_flag_UseLSC", "__UseLSC", kinds::Boolean, Option::None, false},
  {"ForceL1Prefetch", "__bif_flag_ForceL1Prefetch", "__ForceL1Prefetch", kinds::Boolean, Option::None, false},
  {"UseHighAccuracyMath", "__bif_flag_UseHighAccuracyMath", "__UseHighAccuracyMath", kinds::Boolean, Option::None, false},
  {"EnableSWSrgbWrites", "__bif_flag_EnableSWSrgbWrites", "__EnableSWSrgbWrites", kinds::Boolean, Option::None, false},
  {"MaxHWThreadIDPerSubDevice", "__bif_flag_MaxHWThreadIDPerSubDevice", "__MaxHWThreadIDPerSubDevice", kinds::Signed, Option::None, false},
  {"UseAssumeInGetGlobalId", "__bif_flag_UseAssumeInGetGlobalId", "__UseAssumeInGetGlobalId", kinds::Boolean, Option::None, false},
  {"JointMatrixLoadStoreOpt", "__bif_flag_JointMatrixLoadStoreOpt", "__JointMatrixLoadStoreOpt", kinds::Signed, Option::None, false},
  {"UseOOBChecks", "__bif_flag_UseOOBChecks", "__UseOOBChecks", kinds::Boolean, Option::None, false},
  {"HasHWTileIDRegister", "__bif_flag_HasHWTileIDRegister", "__HasHWTileIDRegister", kinds::Boolean, Option::None, false},
  {"HasWideMulMad", "__bif_flag_HasWideMulMad", "__HasWideMulMad", kinds::Boolean, Option::None, false},
  {"HasNativeTanh", "__bif_flag_HasNativeTanh", "__HasNativeTanh", kinds::Boolean, Option::None, false},
  {"HasNativeSigm", "__bif_flag_HasNativeSigm", "__HasNativeSigm", kinds::Boolean, Option::None, false},
  {"UseNativeFP32LocalAtomicAdd", "__bif_flag_UseNativeFP32LocalAtomicAdd", "__UseNativeFP32LocalAtomicAdd", kinds::Boolean, Option::None, false},
  {"HasEfficient64bEnabled", "__bif_flag_HasEfficient64bEnabled", "__HasEfficient64bEnabled", kinds::Boolean, Option::None, false},
  {"HasNativeSinCos", "__bif_flag_HasNativeSinCos", "__HasNativeSinCos", kinds::Boolean, Option::None, false},
  {"HasAccurateLog2", "__bif_flag_HasAccurateLog2", "__HasAccurateLog2", kinds::Boolean, Option::None, false},
  {"SupportsRayTracingExtendedCacheControl", "__bif_flag_SupportsRayTracingExtendedCacheControl", "__SupportsRayTracingExtendedCacheControl", kinds::Boolean, Option::None, false},
  {"IsRayQueryReturnOptimizationPackedStatusEnabled", "__bif_flag_IsRayQueryReturnOptimizationPackedStatusEnabled", "__IsRayQueryReturnOptimizationPackedStatusEnabled", kinds::Boolean, Option::None, false},
  {"IsRayQueryReturnOptimizationEnabled", "__bif_flag_IsRayQueryReturnOptimizationEnabled", "__IsRayQueryReturnOptimizationEnabled", kinds::Boolean, Option::None, false},
  {"UseBindlessImage", "__bif_flag_UseBindlessImage", "__UseBindlessImage", kinds::Boolean, Option::None, false},
  {"SPVINTELBindlessImages", "__bif_flag_SPVINTELBindlessImages", "__SPVINTELBindlessImages", kinds::Boolean, Option::None, false},
  {"__oclc_ISA_version", "__oclc_ISA_version", "", kinds::Processor, Option::Processor, false},
  {"__oclc_ABI_version", "__oclc_ABI_version", "", kinds::CodeObjectVersion, Option::CodeObjectVersion, false},
  {"__oclc_wavefrontsize64", "__oclc_wavefrontsize64", "", kinds::Boolean, Option::WideWaves, false},
  {"__oclc_wavefrontsize_log2", "__oclc_wavefrontsize_log2", "", kinds::WaveSizeLog2, Option::WaveSizeLog2, false},
  {"__oclc_finite_only_opt", "__oclc_finite_only_opt", "", kinds::Boolean, Option::FiniteMath, false},
  {"__oclc_daz_opt", "__oclc_daz_opt", "", kinds::Boolean, Option::FlushedDenormals, false},
  {"__oclc_unsafe_math_opt", "__oclc_unsafe_math_opt", "", kinds::Boolean, Option::UnsafeMath, false},
  {"__oclc_correctly_rounded_sqrt32", "__oclc_correctly_rounded_sqrt32", "", kinds::Boolean, Option::ExactSqrt, false},
};

struct Vendor { llvm::StringLiteral prefix; bool followsCompilation; };

constexpr Vendor Vendors[] = {
  {"__bif_flag_", false},
  {"__oclc_", true},
};

struct GenericTarget { llvm::StringLiteral name, processor; };

constexpr GenericTarget GenericTargets[] = {
  {"gfx9-generic", "gfx900"},
  {"gfx9-4-generic", "gfx942"},
  {"gfx10-1-generic", "gfx1010"},
  {"gfx10-3-generic", "gfx1030"},
  {"gfx11-generic", "gfx1103"},
  {"gfx11-7-generic", "gfx1170"},
  {"gfx12-generic", "gfx1200"},
  {"gfx12-5-generic", "gfx1250"},
  {"gfx13-generic", "gfx1310"},
};

constexpr int64_t FirstNarrowWaves = 10000;

constexpr llvm::StringLiteral CodeObjectFlags[] = {
  "amdhsa_code_object_version",
  "amdgpu_code_object_version",
};

struct CodeObjectDefault { unsigned release; int64_t version; };

constexpr CodeObjectDefault CodeObjectDefaults[] = {
  {21, 600},
  {18, 500},
  {0, 400},
};

constexpr llvm::StringLiteral InheritedKinds[] = {
  "convergent",
  "minsize",
  "noimplicitfloat",
  "noredzone",
  "nounwind",
  "null_pointer_is_valid",
  "optsize",
  "speculative_load_hardening",
};

constexpr llvm::StringLiteral InheritedStrings[] = {
  "approx-func-fp-math",
  "backchain",
  "frame-pointer",
  "indirect-tls-seg-refs",
  "less-precise-fpmad",
  "no-infs-fp-math",
  "no-nans-fp-math",
  "no-signed-zeros-fp-math",
  "no-trapping-math",
  "prefer-vector-width",
  "reciprocal-estimates",
  "save-reg-params",
  "split-stack",
  "stack-protector-buffer-size",
  "stackrealign",
  "unsafe-fp-math",
  "use-soft-float",
  "zero-call-used-regs",
};

constexpr llvm::StringLiteral SizeKinds[] = {
  "minsize",
  "optsize",
};

constexpr llvm::StringLiteral ProcessorStrings[] = {
  "target-cpu",
  "tune-cpu",
};

constexpr llvm::StringLiteral DenormalModes[] = {
  "ieee",
  "preserve-sign",
  "positive-zero",
  "dynamic",
};

constexpr uint64_t NotFinite = 519;

namespace names {
constexpr llvm::StringLiteral Features = "target-features";
constexpr llvm::StringLiteral Denormals = "denormal-fp-math";
constexpr llvm::StringLiteral FloatDenormals = "denormal-fp-math-f32";
constexpr llvm::StringLiteral DenormalEnvironment = "denormal_fpenv";
constexpr llvm::StringLiteral MarkOfClang = "stack-protector-buffer-size";
constexpr llvm::StringLiteral ProbePrefix = "bifpack.stub.";
constexpr llvm::StringLiteral DropinPlugin = "bifpack-dropin.so";
}

namespace since {
constexpr unsigned OpenClCannotThrow = 16;
constexpr unsigned CodeObjectFlag = 16;
constexpr unsigned MergedModes = 17;
constexpr unsigned MergedFeatures = 18;
constexpr unsigned BoundedSqrt = 18;
constexpr unsigned OpenClHeedsFastMath = 22;
constexpr unsigned DenormalEnvironment = 23;
}

} // namespace bifpack::detail::rules

#endif
