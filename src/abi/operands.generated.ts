// Written by scripts/schema.js from src/abi/schema.js.
export const enum VersionRecord {
  Version = 0,
}
export const enum TripleRecord {
  Text = 0,
}
export const enum DataLayoutRecord {
  Text = 0,
}
export const enum AssemblyRecord {
  Text = 0,
}
export const enum SectionNameRecord {
  Text = 0,
}
export const enum VariableRecord {
  NameOffset = 0,
  NameLength = 1,
  Type = 2,
  Flags = 3,
  Initializer = 4,
  Linkage = 5,
  Alignment = 6,
  Section = 7,
  Visibility = 8,
  ThreadLocal = 9,
  UnnamedAddress = 10,
  IsExternallyInitialized = 11,
  DllStorage = 12,
  Comdat = 13,
  Attributes = 14,
  DsoLocal = 15,
  PartitionOffset = 16,
  PartitionLength = 17,
  Sanitizers = 18,
  CodeModel = 19,
}
export const enum FunctionRecord {
  NameOffset = 0,
  NameLength = 1,
  Type = 2,
  CallingConvention = 3,
  IsDeclaration = 4,
  Linkage = 5,
  Attributes = 6,
  Alignment = 7,
  Section = 8,
  Visibility = 9,
  Collector = 10,
  UnnamedAddress = 11,
  Prologue = 12,
  DllStorage = 13,
  Comdat = 14,
  Prefix = 15,
  Personality = 16,
  DsoLocal = 17,
  AddressSpace = 18,
  PartitionOffset = 19,
  PartitionLength = 20,
  PreferredAlignment = 21,
}
export const enum CollectorNameRecord {
  Text = 0,
}
export const enum ComdatRecord {
  NameOffset = 0,
  NameLength = 1,
  Kind = 2,
}
export const enum NamesOffsetRecord {
  Offset = 0,
}
export const enum AliasRecord {
  NameOffset = 0,
  NameLength = 1,
  Type = 2,
  AddressSpace = 3,
  Target = 4,
  Linkage = 5,
  Visibility = 6,
  DllStorage = 7,
  ThreadLocal = 8,
  UnnamedAddress = 9,
  DsoLocal = 10,
  PartitionOffset = 11,
  PartitionLength = 12,
}
export const enum MetadataCountRecord {
  Count = 0,
}
export const enum SourceFileRecord {
  Text = 0,
}
export const enum HashRecord {
  Word = 0,
}
export const enum IFuncRecord {
  NameOffset = 0,
  NameLength = 1,
  Type = 2,
  AddressSpace = 3,
  Target = 4,
  Linkage = 5,
  Visibility = 6,
  DsoLocal = 7,
  PartitionOffset = 8,
  PartitionLength = 9,
}
export const enum AssemblyPropertyRecord {
  Text = 0,
}
export const enum GuidsRecord {
  Word = 0,
}
export const enum ProducerRecord {
  Text = 0,
}
export const enum EpochRecord {
  Epoch = 0,
}
export const enum SetBlockIdRecord {
  Block = 0,
}
export const enum AttributeListRecord {
  Group = 0,
}
export const enum AttributeGroupRecord {
  Id = 0,
  Place = 1,
  Attributes = 2,
}
export const enum ValueNameRecord {
  Value = 0,
  Text = 1,
}
export const enum BlockNameRecord {
  Block = 0,
  Text = 1,
}
export const enum FunctionNameRecord {
  Value = 0,
  BodyOffset = 1,
  Text = 2,
}
export const enum BlockUseOrderRecord {
  Index = 0,
}
export const enum BundleTagRecord {
  Text = 0,
}
export const enum SyncScopeRecord {
  Text = 0,
}
export const enum StringTableRecord {
  Text = 0,
}
export const enum CountType {
  Count = 0,
}
export const enum OpaqueType {
  IsPacked = 0,
}
export const enum IntegerType {
  Width = 0,
}
export const enum PointerType {
  Pointee = 0,
  AddressSpace = 1,
}
export const enum ArrayType {
  Length = 0,
  Element = 1,
}
export const enum VectorType {
  Length = 0,
  Element = 1,
  IsScalable = 2,
}
export const enum LiteralStructType {
  IsPacked = 0,
  Element = 1,
}
export const enum NameType {
  Text = 0,
}
export const enum StructType {
  IsPacked = 0,
  Element = 1,
}
export const enum FunctionType {
  IsVariadic = 0,
  Result = 1,
  Parameter = 2,
}
export const enum OpaquePointerType {
  AddressSpace = 0,
}
export const enum TargetType {
  Types = 0,
}
export const enum ByteType {
  Width = 0,
}
export const enum SetTypeConstant {
  Type = 0,
}
export const enum IntegerConstant {
  Value = 0,
}
export const enum WideIntegerConstant {
  Word = 0,
}
export const enum FloatConstant {
  Word = 0,
}
export const enum AggregateConstant {
  Element = 0,
}
export const enum StringConstant {
  Text = 0,
}
export const enum CStringConstant {
  Text = 0,
}
export const enum BinaryConstant {
  Operation = 0,
  Left = 1,
  Right = 2,
  Flags = 3,
}
export const enum CastConstant {
  Operation = 0,
  Type = 1,
  Value = 2,
}
export const enum OldGepConstant {
  Source = 0,
  Type = 1,
  Value = 2,
}
export const enum SelectConstant {
  Condition = 0,
  IfTrue = 1,
  IfFalse = 2,
}
export const enum ExtractElementConstant {
  Type = 0,
  Vector = 1,
  IndexType = 2,
  Index = 3,
}
export const enum InsertElementConstant {
  Vector = 0,
  Element = 1,
  IndexType = 2,
  Index = 3,
}
export const enum ShuffleConstant {
  Left = 0,
  Right = 1,
  Mask = 2,
}
export const enum CompareConstant {
  Type = 0,
  Left = 1,
  Right = 2,
  Predicate = 3,
}
export const enum ResizingShuffleConstant {
  Type = 0,
  Left = 1,
  Right = 2,
  Mask = 3,
}
export const enum OldInBoundsGepConstant {
  Source = 0,
  Type = 1,
  Value = 2,
}
export const enum BlockAddressConstant {
  Type = 0,
  Function = 1,
  Block = 2,
}
export const enum DataConstant {
  Element = 0,
}
export const enum AssemblyWithDialectConstant {
  Word = 0,
}
export const enum OldInRangeGepConstant {
  Source = 0,
  Flags = 1,
  Type = 2,
  Value = 3,
}
export const enum UnaryConstant {
  Operation = 0,
  Value = 1,
}
export const enum DsoLocalEquivalentConstant {
  Type = 0,
  Global = 1,
}
export const enum AssemblyWithUnwindConstant {
  Word = 0,
}
export const enum NoCfiConstant {
  Type = 0,
  Global = 1,
}
export const enum AssemblyConstant {
  Type = 0,
  Word = 1,
}
export const enum InRangeGepConstant {
  Source = 0,
  Flags = 1,
  Range = 2,
}
export const enum GepConstant {
  Source = 0,
  Flags = 1,
  Type = 2,
  Value = 3,
}
export const enum PointerAuthConstant {
  Pointer = 0,
  Key = 1,
  Discriminator = 2,
  AddressDiscriminator = 3,
}
export const enum PointerAuthWithSymbolConstant {
  Pointer = 0,
  Key = 1,
  Discriminator = 2,
  AddressDiscriminator = 3,
  Symbol = 4,
}
export const enum ByteConstant {
  Value = 0,
}
export const enum WideByteConstant {
  Word = 0,
}
export const enum StringRecord {
  Text = 0,
}
export const enum ValueNode {
  Type = 0,
  Value = 1,
}
export const enum TupleNode {
  Operand = 0,
}
export const enum NameRecord {
  Text = 0,
}
export const enum DistinctTupleNode {
  Operand = 0,
}
export const enum KindRecord {
  Id = 0,
  Text = 1,
}
export const enum LocationNode {
  Flags = 0,
  Line = 1,
  Column = 2,
  Scope = 3,
  InlinedAt = 4,
  IsImplicit = 5,
  AtomGroup = 6,
  AtomRank = 7,
}
export const enum NamedListRecord {
  Node = 0,
}
export const enum AttachmentRecord {
  Instruction = 0,
}
export const enum GenericDebugNode {
  Flags = 0,
  Tag = 1,
  Version = 2,
  Operand = 3,
}
export const enum SubrangeNode {
  Flags = 0,
  Count = 1,
  Lower = 2,
  Upper = 3,
  Stride = 4,
}
export const enum EnumeratorNode {
  Flags = 0,
  ValueOrWidth = 1,
  Name = 2,
  Word = 3,
}
export const enum BasicTypeNode {
  Flags = 0,
  Tag = 1,
  Name = 2,
  Size = 3,
  Alignment = 4,
  Encoding = 5,
  TypeFlags = 6,
  ExtraInhabitants = 7,
  DataSize = 8,
  File = 9,
  Line = 10,
  Scope = 11,
}
export const enum FileNode {
  Flags = 0,
  Name = 1,
  Directory = 2,
  ChecksumKind = 3,
  Checksum = 4,
  Source = 5,
}
export const enum DerivedTypeNode {
  Flags = 0,
  Tag = 1,
  Name = 2,
  File = 3,
  Line = 4,
  Scope = 5,
  Base = 6,
  Size = 7,
  Alignment = 8,
  Offset = 9,
  TypeFlags = 10,
  ExtraData = 11,
  AddressSpace = 12,
  Annotations = 13,
  PointerAuthOrMemorySpace = 14,
  PointerAuth = 15,
}
export const enum CompositeTypeNode {
  Flags = 0,
  Tag = 1,
  Name = 2,
  File = 3,
  Line = 4,
  Scope = 5,
  Base = 6,
  Size = 7,
  Alignment = 8,
  Offset = 9,
  TypeFlags = 10,
  Elements = 11,
  Language = 12,
  VtableHolder = 13,
  TemplateParameters = 14,
  Identifier = 15,
  Discriminator = 16,
  DataLocation = 17,
  Associated = 18,
  Allocated = 19,
  Rank = 20,
  Annotations = 21,
  ExtraInhabitants = 22,
  Specification = 23,
  EnumKind = 24,
  BitStride = 25,
}
export const enum SubroutineTypeNode {
  Flags = 0,
  TypeFlags = 1,
  Types = 2,
  CallingConvention = 3,
}
export const enum CompileUnitNode {
  Flags = 0,
  Language = 1,
  File = 2,
  Producer = 3,
  IsOptimized = 4,
  Options = 5,
  RuntimeVersion = 6,
  SplitFile = 7,
  EmissionKind = 8,
  Enums = 9,
  RetainedTypes = 10,
  Subprograms = 11,
  Variables = 12,
  Imports = 13,
  SplitId = 14,
  Macros = 15,
  SplitsInlining = 16,
  IsForProfiling = 17,
  NameTableKind = 18,
  HasRangesBase = 19,
  Sysroot = 20,
  Sdk = 21,
  LanguageVersion = 22,
  Dialect = 23,
}
export const enum SubprogramNode {
  Flags = 0,
  Scope = 1,
  Name = 2,
  LinkageName = 3,
  File = 4,
  Line = 5,
  Type = 6,
  IsLocal = 7,
  IsDefinition = 8,
  Virtuality = 11,
  IsOptimized = 14,
  SubprogramFlags = 9,
  Annotations = 18,
  TargetName = 19,
  HasKeyInstructions = 20,
}
export const enum LexicalBlockNode {
  Flags = 0,
  Scope = 1,
  File = 2,
  Line = 3,
  Column = 4,
}
export const enum LexicalBlockFileNode {
  Flags = 0,
  Scope = 1,
  File = 2,
  Discriminator = 3,
}
export const enum NamespaceNode {
  Flags = 0,
  Scope = 1,
  NameOrOldFile = 2,
  OldName = 3,
  OldLine = 4,
}
export const enum TemplateTypeNode {
  Flags = 0,
  Name = 1,
  Type = 2,
  IsDefault = 3,
}
export const enum TemplateValueNode {
  Flags = 0,
  Tag = 1,
  Name = 2,
  Type = 3,
  IsDefault = 4,
}
export const enum GlobalVariableNode {
  Flags = 0,
  Scope = 1,
  Name = 2,
  LinkageName = 3,
  File = 4,
  Line = 5,
  Type = 6,
  IsLocal = 7,
  IsDefinition = 8,
  DeclarationOrOldValue = 9,
  TemplateParametersOrOldDeclaration = 10,
  Alignment = 11,
  Annotations = 12,
  MemorySpace = 13,
}
export const enum LocalVariableNode {
  Flags = 0,
  Scope = 1,
  Name = 2,
  File = 3,
  Line = 4,
  Type = 5,
  Argument = 6,
  VariableFlags = 7,
  Alignment = 8,
  Annotations = 9,
  MemorySpace = 10,
}
export const enum ExpressionNode {
  Flags = 0,
  Element = 1,
}
export const enum ObjCPropertyNode {
  Flags = 0,
  Name = 1,
  File = 2,
  Line = 3,
  Setter = 4,
  Getter = 5,
  Attributes = 6,
  Type = 7,
}
export const enum ImportedEntityNode {
  Flags = 0,
  Tag = 1,
  Scope = 2,
  Entity = 3,
  Line = 4,
  Name = 5,
  File = 6,
  Elements = 7,
}
export const enum ModuleNode {
  Flags = 0,
  First = 1,
  Second = 2,
  Third = 3,
  Fourth = 4,
  Fifth = 5,
  Sixth = 6,
  Line = 7,
  IsDeclaration = 8,
}
export const enum MacroNode {
  Flags = 0,
  MacroKind = 1,
  Line = 2,
  Name = 3,
  Value = 4,
}
export const enum MacroFileNode {
  Flags = 0,
  MacroKind = 1,
  Line = 2,
  File = 3,
  Elements = 4,
}
export const enum StringsRecord {
  Count = 0,
  Offset = 1,
}
export const enum GlobalAttachmentRecord {
  Global = 0,
  Kind = 1,
  Node = 2,
}
export const enum GlobalVariableExpressionNode {
  Flags = 0,
  Variable = 1,
  Expression = 2,
}
export const enum IndexOffsetRecord {
  Low = 0,
  High = 1,
}
export const enum IndexRecord {
  Offset = 0,
}
export const enum LabelNode {
  Flags = 0,
  Scope = 1,
  Name = 2,
  File = 3,
  Line = 4,
  Column = 5,
  SuspendIndex = 6,
}
export const enum StringTypeNode {
  Flags = 0,
  Tag = 1,
  Name = 2,
  StringLength = 3,
  LengthExpression = 4,
  LocationExpression = 5,
}
export const enum CommonBlockNode {
  Flags = 0,
  Scope = 1,
  Declaration = 2,
  Name = 3,
  File = 4,
  Line = 5,
}
export const enum GenericSubrangeNode {
  Flags = 0,
  Count = 1,
  Lower = 2,
  Upper = 3,
  Stride = 4,
}
export const enum ArgumentListNode {
  Argument = 0,
}
export const enum AssignIdNode {
  Flags = 0,
}
export const enum SubrangeTypeNode {
  Flags = 0,
  Name = 1,
  File = 2,
  Line = 3,
  Scope = 4,
  Size = 5,
  Alignment = 6,
  TypeFlags = 7,
  Base = 8,
  Lower = 9,
  Upper = 10,
  Stride = 11,
  Bias = 12,
}
export const enum FixedPointTypeNode {
  Flags = 0,
  Tag = 1,
  Name = 2,
  Size = 3,
  Alignment = 4,
  Encoding = 5,
  TypeFlags = 6,
  Kind = 7,
  Factor = 8,
  Numerator = 9,
}
export const enum BlockCountOperand {
  Count = 0,
}
export const enum BinaryOperand {
  Left = 0,
  Right = 1,
  Operation = 2,
  Flags = 3,
}
export const enum CastOperand {
  Value = 0,
  Type = 1,
  Operation = 2,
  Flags = 3,
}
export const enum ExtractElementOperand {
  Vector = 0,
  Index = 1,
}
export const enum InsertElementOperand {
  Vector = 0,
  Element = 1,
  Index = 2,
}
export const enum ShuffleOperand {
  Left = 0,
  Right = 1,
  Mask = 2,
}
export const enum ReturnOperand {
  Value = 0,
}
export const enum BranchOperand {
  Target = 0,
  Otherwise = 1,
  Condition = 2,
}
export const enum SwitchOperand {
  Type = 0,
  Value = 1,
  Otherwise = 2,
  Case = 3,
  Target = 4,
}
export const enum InvokeOperand {
  Attributes = 0,
  Flags = 1,
  Normal = 2,
  Unwind = 3,
  Call = 4,
}
export const enum PhiOperand {
  Type = 0,
  Incoming = 1,
}
export const enum AllocaOperand {
  Type = 0,
  CountType = 1,
  Count = 2,
  Alignment = 3,
  AddressSpace = 4,
}
export const enum LoadOperand {
  Address = 0,
  Type = 1,
  Alignment = 2,
  IsVolatile = 3,
}
export const enum VaArgOperand {
  ListType = 0,
  List = 1,
  Type = 2,
}
export const enum ExtractValueOperand {
  Aggregate = 0,
  Index = 1,
}
export const enum InsertValueOperand {
  Aggregate = 0,
  Element = 1,
  Index = 2,
}
export const enum CompareOperand {
  Left = 0,
  Right = 1,
  Predicate = 2,
  Flags = 3,
}
export const enum SelectOperand {
  IfTrue = 0,
  IfFalse = 1,
  Condition = 2,
  Flags = 3,
}
export const enum IndirectBranchOperand {
  Type = 0,
  Address = 1,
  Target = 2,
}
export const enum CallOperand {
  Attributes = 0,
  Flags = 1,
  FastMath = 2,
}
export const enum DebugLocationOperand {
  Line = 0,
  Column = 1,
  Scope = 2,
  InlinedAt = 3,
  IsImplicit = 4,
  AtomGroup = 5,
  AtomRank = 6,
}
export const enum FenceOperand {
  Ordering = 0,
  Scope = 1,
}
export const enum OldAtomicRmwOperand {
  Address = 0,
  Value = 1,
  Operation = 2,
  IsVolatile = 3,
  Ordering = 4,
  Scope = 5,
  Alignment = 6,
}
export const enum ResumeOperand {
  Value = 0,
}
export const enum AtomicLoadOperand {
  Address = 0,
  Type = 1,
  Alignment = 2,
  IsVolatile = 3,
  Ordering = 4,
  Scope = 5,
}
export const enum GepOperand {
  Flags = 0,
  Source = 1,
  Base = 2,
  Index = 3,
}
export const enum StoreOperand {
  Address = 0,
  Value = 1,
  Alignment = 2,
  IsVolatile = 3,
}
export const enum AtomicStoreOperand {
  Address = 0,
  Value = 1,
  Alignment = 2,
  IsVolatile = 3,
  Ordering = 4,
  Scope = 5,
}
export const enum CompareExchangeOperand {
  Address = 0,
  Expected = 1,
  Value = 2,
  IsVolatile = 3,
  Ordering = 4,
  Scope = 5,
  FailureOrdering = 6,
  IsWeak = 7,
  Alignment = 8,
}
export const enum LandingPadOperand {
  Type = 0,
  IsCleanup = 1,
  Count = 2,
  ClauseKind = 3,
  Clause = 4,
}
export const enum CleanupReturnOperand {
  Pad = 0,
  Unwind = 1,
}
export const enum CatchReturnOperand {
  Pad = 0,
  Target = 1,
}
export const enum CatchPadOperand {
  Parent = 0,
  Count = 1,
  Argument = 2,
}
export const enum CleanupPadOperand {
  Parent = 0,
  Count = 1,
  Argument = 2,
}
export const enum CatchSwitchOperand {
  Parent = 0,
  Handlers = 1,
}
export const enum OperandBundleOperand {
  Tag = 0,
  Input = 1,
}
export const enum UnaryOperand {
  Value = 0,
  Operation = 1,
  Flags = 2,
}
export const enum CallBranchOperand {
  Attributes = 0,
  Flags = 1,
  Normal = 2,
  Targets = 3,
}
export const enum FreezeOperand {
  Value = 0,
}
export const enum AtomicRmwOperand {
  Address = 0,
  Value = 1,
  Operation = 2,
  IsVolatile = 3,
  Ordering = 4,
  Scope = 5,
  Alignment = 6,
}
export const enum BlockAddressUsersOperand {
  Function = 0,
}
export const enum DebugValueOperand {
  Location = 0,
  Variable = 1,
  Expression = 2,
  Value = 3,
}
export const enum DebugDeclareOperand {
  Location = 0,
  Variable = 1,
  Expression = 2,
  Value = 3,
}
export const enum DebugAssignOperand {
  Location = 0,
  Variable = 1,
  Expression = 2,
  Value = 3,
  Id = 4,
  AddressExpression = 5,
  Address = 6,
}
export const enum DebugSimpleValueOperand {
  Location = 0,
  Variable = 1,
  Expression = 2,
  Value = 3,
}
export const enum DebugLabelOperand {
  Location = 0,
  Label = 1,
}
export const enum DebugDeclareValueOperand {
  Location = 0,
  Variable = 1,
  Expression = 2,
  Value = 3,
}
