// Every record of LLVM 3.8 to 23: its effect and its named operands. There is one table for each enum of codes in
// `bitcode.ts`, and the build fails if a code has no row. `scripts/schema.js` turns the rows into the patterns that
// scanning, renumbering, comparing and editing follow, and into an enum of operand positions for each record.
//
// A row is `[effect, operands]`. Where the layout varies, `operands` maps conditions to layouts, and the first that holds
// applies. A record with no row or no layout is refused, as is one with further operands that are not 0.
//
// An operand is a plain number, unless its name is followed by one of these kinds. A kind in brackets may be absent, and
// so is stored plus one.
//
//   value      a value, counted back from the next one      type, block, node, [node], kind, group, [attributes],
//   typed      the same, then its type if it refers forward    scope, tag     an id in the table of that name
//   absolute, [absolute]   a value's id
//
// These kinds are runs, whose length the record itself gives:
//
//   call       a function type, a callee and its arguments  blocks, types     a count, and as many of them
//   input      a bundle's operand: a value or metadata      incoming          the pairs of a phi
//   range      a bit width and a range of that width        wide              a wide integer
//   entries    the attributes of a group                    operations        those of an expression of AMD's fork
//
// Between operands, `?` means that the rest may be missing, as in an older release; `*` that the rest repeats; and `$`
// that nothing may follow, not even a 0.

const NAME = 'nameOffset nameLength';
const PARTITION = 'partitionOffset partitionLength';

// prettier-ignore
export const Code = {
  Producer:       ['nothing', '* text'],
  Epoch:          ['nothing', 'epoch'],
  SetBlockId:     ['nothing', 'block'],
  AttributeList:  ['nothing', '* group:group'],
  AttributeGroup: ['nothing', 'id place attributes:entries'],
  ValueName:      ['nothing', 'value:absolute * text'],
  BlockName:      ['nothing', 'block:block * text'],
  FunctionName:   ['nothing', 'value:absolute bodyOffset * text'],
  BlockUseOrder:  ['nothing', '* index'],
  BundleTag:      ['nothing', '* text'],
  SyncScope:      ['nothing', '* text'],
  StringTable:    ['nothing', '* text'],
};

// Before LLVM 5 a global's record lacks its first two operands, which `Module.readGlobal` adds.
// prettier-ignore
export const ModuleCode = {
  Version:          ['nothing', 'version'],
  Triple:           ['nothing', '* text'],
  DataLayout:       ['nothing', '* text'],
  Assembly:         ['nothing', '* text'],
  AssemblyProperty: ['nothing', '* text'],
  SectionName:      ['nothing', '* text'],
  CollectorName:    ['nothing', '* text'],
  SourceFile:       ['nothing', '* text'],
  Comdat:           ['nothing', `${NAME} kind`],
  NamesOffset:      ['nothing', 'offset'],
  MetadataCount:    ['nothing', 'count'],
  Hash:             ['nothing', '* word'],
  Guids:            ['nothing', '* word'],
  Variable: ['value', `${NAME} type:type flags initializer:[absolute] linkage alignment section ? visibility threadLocal
    unnamedAddress isExternallyInitialized dllStorage comdat attributes:[attributes] dsoLocal ${PARTITION} sanitizers codeModel`],
  Function: ['value', `${NAME} type:type callingConvention isDeclaration linkage attributes:[attributes] alignment section
    visibility ? collector unnamedAddress prologue:[absolute] dllStorage comdat prefix:[absolute] personality:[absolute]
    dsoLocal addressSpace ${PARTITION} preferredAlignment`],
  Alias: ['value', `${NAME} type:type addressSpace target:absolute linkage ? visibility dllStorage threadLocal unnamedAddress
    dsoLocal ${PARTITION}`],
  IFunc: ['value', `${NAME} type:type addressSpace target:absolute linkage ? visibility dsoLocal ${PARTITION}`],
};

// prettier-ignore
export const TypeCode = {
  Count:         ['nothing', 'count'],
  Name:          ['nothing', '* text'],
  Void:          ['type', ''],
  Label:         ['type', ''],
  Metadata:      ['type', ''],
  Token:         ['type', ''],
  Half:          ['type', ''],
  BFloat:        ['type', ''],
  Float:         ['type', ''],
  Double:        ['type', ''],
  X86Fp80:       ['type', ''],
  Fp128:         ['type', ''],
  PpcFp128:      ['type', ''],
  X86Mmx:        ['type', ''],
  X86Amx:        ['type', ''],
  Integer:       ['type', 'width'],
  Byte:          ['type', 'width'],
  OpaquePointer: ['type', 'addressSpace'],
  Pointer:       ['type', 'pointee:type ? addressSpace'],
  Array:         ['type', 'length element:type'],
  Vector:        ['type', 'length element:type ? isScalable'],
  Function:      ['type', 'isVariadic result:type * parameter:type'],
  LiteralStruct: ['type', 'isPacked * element:type'],
  Struct:        ['namedType', 'isPacked * element:type'],
  Opaque:        ['namedType', 'isPacked'],
  Target:        ['namedType', 'types:types * number'],
};

const INDICES = '* type:type value:absolute';
const POINTER_AUTH = 'pointer:absolute key:absolute discriminator:absolute addressDiscriminator:absolute';

// prettier-ignore
export const ConstantCode = {
  SetType:               ['nothing', 'type:type'],
  Null:                  ['value', ''],
  Undef:                 ['value', ''],
  Poison:                ['value', ''],
  Integer:               ['value', 'value'],
  Byte:                  ['value', 'value'],
  WideInteger:           ['value', '* word'],
  WideByte:              ['value', '* word'],
  Float:                 ['value', '* word'],
  Data:                  ['value', '* element'],
  String:                ['value', '* text'],
  CString:               ['value', '* text'],
  AssemblyWithDialect:   ['value', '* word'],
  AssemblyWithUnwind:    ['value', '* word'],
  Assembly:              ['value', 'type:type * word'],
  Aggregate:             ['value', '* element:absolute'],
  Unary:                 ['value', 'operation value:absolute'],
  Binary:                ['value', 'operation left:absolute right:absolute ? flags'],
  Cast:                  ['value', 'operation type:type value:absolute'],
  Compare:               ['value', 'type:type left:absolute right:absolute predicate'],
  Select:                ['value', 'condition:absolute ifTrue:absolute ifFalse:absolute'],
  Shuffle:               ['value', 'left:absolute right:absolute mask:absolute'],
  ResizingShuffle:       ['value', 'type:type left:absolute right:absolute mask:absolute'],
  ExtractElement:        ['value', 'type:type vector:absolute indexType:type index:absolute'],
  InsertElement:         ['value', 'vector:absolute element:absolute indexType:type index:absolute'],
  OldGep:                ['value', `source:type ${INDICES}`],
  OldInBoundsGep:        ['value', `source:type ${INDICES}`],
  OldInRangeGep:         ['value', `source:type flags ${INDICES}`],
  Gep:                   ['value', `source:type flags ${INDICES}`],
  InRangeGep:            ['value', `source:type flags range:range ${INDICES}`],
  BlockAddress:          ['value', 'type:type function:absolute block'],
  DsoLocalEquivalent:    ['value', 'type:type global:absolute'],
  NoCfi:                 ['value', 'type:type global:absolute'],
  PointerAuth:           ['value', POINTER_AUTH],
  PointerAuthWithSymbol: ['value', `${POINTER_AUTH} symbol:absolute`],
};

/**
 * A debug node starts with its flags: the "distinct" bit and, above that, the version of its layout. Forks mark layouts of
 * their own with higher versions, so each layout is given under the highest flags that it has. `name!` is `name:[node]`.
 */
function debug(layouts) {
  const spell = (operands) => `flags ${operands.replaceAll('!', ':[node]')}`;
  const condition = (key) => (/^\d+$/.test(key) ? `flags <= ${key}` : key);
  return ['debugNode', Object.fromEntries(Object.entries(layouts).map(([key, text]) => [condition(key), spell(text)]))];
}

/** From LLVM 21 a type's size and offset are nodes, which the flag `bit` announces. */
function sized(bit, operands) {
  return { [bit - 1]: operands, [2 * bit - 1]: operands.replace(/\b(size|offset)\b/g, '$1!') };
}

const MEMBER = 'tag name! file! line scope! base! size alignment offset typeFlags';
const LOCAL_VARIABLE = 'scope! name! file! line type! argument variableFlags';

// AMD's fork adds `memorySpace`. In a derived type it goes before `pointerAuth`, and both are plain numbers.
// prettier-ignore
export const MetadataCode = {
  Name:             ['nothing', '* text'],
  Kind:             ['nothing', 'id * text'],
  NamedList:        ['nothing', '* node:node'],
  IndexOffset:      ['nothing', 'low high'],
  Index:            ['nothing', '* offset'],
  GlobalAttachment: ['nothing', 'global:absolute * kind:kind node:node'],
  Attachment:       ['nothing', { 'length % 2 == 1': 'instruction * kind:kind node:node', true: '* kind:kind node:node' }],
  String:           ['strings', '* text'],
  Strings:          ['strings', 'count offset'],
  Value:            ['node', 'type:type value:absolute'],
  Tuple:            ['node', '* operand:[node]'],
  DistinctTuple:    ['node', '* operand:[node]'],
  ArgumentList:     ['node', '* argument:node'],
  AssignId:         debug({ 'flags == 1': '' }),
  Location:         debug({ 1: 'line column scope:node inlinedAt! ? isImplicit atomGroup atomRank' }),
  Expression:       debug({ 7: '* element', 'flags >> 1 == 16': 'element:operations' }),
  GenericDebug:     debug({ 1: 'tag version * operand!' }),
  Subrange:         debug({ 1: 'count lower', 3: 'count! lower', 5: 'count! lower! upper! stride!' }),
  GenericSubrange:  debug({ 1: 'count! lower! upper! stride!' }),
  Enumerator:       debug({ 7: 'valueOrWidth name! * word' }),
  File:             debug({ 1: 'name! directory! ? checksumKind checksum! source!' }),
  BasicType:        debug(sized(2, 'tag name! size alignment encoding ? typeFlags extraInhabitants dataSize file! line scope!')),
  FixedPointType:   debug(sized(2, 'tag name! size alignment encoding typeFlags kind factor numerator:wide denominator:wide ? file! line scope!')),
  SubrangeType:     debug(sized(2, 'name! file! line scope! size alignment typeFlags base! lower! upper! stride! bias!')),
  DerivedType:      debug(sized(2, `${MEMBER} extraData! ? addressSpace annotations! pointerAuthOrMemorySpace pointerAuth`)),
  CompositeType:    debug(sized(4, `${MEMBER} elements! language vtableHolder! templateParameters! identifier! ? discriminator!
    dataLocation! associated! allocated! rank! annotations! extraInhabitants specification! enumKind bitStride!`)),
  StringType: debug({
    'flags <= 1 && length == 8': 'tag name! stringLength! lengthExpression! size alignment encoding',
    'flags <= 1': 'tag name! stringLength! lengthExpression! locationExpression! size alignment encoding',
    'flags <= 3': 'tag name! stringLength! lengthExpression! locationExpression! size! alignment encoding',
  }),
  SubroutineType: debug({ 3: 'typeFlags types! ? callingConvention' }),
  // Only LLVM 3.8 lists subprograms here. Later, a subprogram names its unit.
  CompileUnit: debug({ 1: `language file! producer! isOptimized options! runtimeVersion splitFile! emissionKind enums!
    retainedTypes! subprograms! variables! imports! ? splitId macros! splitsInlining isForProfiling nameTableKind
    hasRangesBase sysroot! sdk! languageVersion dialect` }),
  Subprogram: debug({
    3: `scope! name! linkageName! file! line type! isLocal isDefinition scopeLine containingType! virtuality virtualIndex
      typeFlags isOptimized unit! templateParameters! declaration! ? retainedNodes! thisAdjustment thrownTypes!`,
    7: `scope! name! linkageName! file! line type! scopeLine containingType! subprogramFlags virtualIndex typeFlags unit!
      templateParameters! declaration! retainedNodes! thisAdjustment thrownTypes! ? annotations! targetName! hasKeyInstructions`,
  }),
  LexicalBlock:     debug({ 1: 'scope! file! line column' }),
  LexicalBlockFile: debug({ 1: 'scope! file! discriminator' }),
  CommonBlock:      debug({ 1: 'scope! declaration! name! file! line' }),
  Namespace:        debug({ 3: 'scope! nameOrOldFile! ? oldName! oldLine' }),
  Module:           debug({ 1: 'first! second! third! fourth! ? fifth! sixth! line isDeclaration' }),
  TemplateType:     debug({ 1: 'name! type! ? isDefault' }),
  TemplateValue:    debug({ 'flags <= 1 && length == 5': 'tag name! type! value!', 'flags <= 1': 'tag name! type! isDefault value!' }),
  GlobalVariable: debug({ 5: `scope! name! linkageName! file! line type! isLocal isDefinition declarationOrOldValue!
    templateParametersOrOldDeclaration! ? alignment annotations! memorySpace` }),
  GlobalVariableExpression: debug({ 1: 'variable! expression!' }),
  // Without the flag that announces an alignment, one more operand means LLVM 3.7's layout, which DXIL shares.
  LocalVariable:    debug({ 1: `${LOCAL_VARIABLE} $`, 3: `${LOCAL_VARIABLE} alignment ? annotations! memorySpace` }),
  Label:            debug({ 3: 'scope! name! file! line ? column suspendIndex' }),
  ObjCProperty:     debug({ 1: 'name! file! line setter! getter! attributes type!' }),
  ImportedEntity:   debug({ 1: 'tag scope! entity! line name! ? file! elements!' }),
  Macro:            debug({ 1: 'macroKind line name! value!' }),
  MacroFile:        debug({ 1: 'macroKind line file! elements!' }),
};

const CALL = 'attributes:[attributes] flags';
const ACCESS = 'alignment isVolatile';
const VARIABLE = 'location:node variable:node expression:node';
const ENDS_BLOCK = true;

// An instruction's row goes on with its opcode, or '' where an operand chooses that, and with whether it ends a block.
// prettier-ignore
export const FunctionCode = {
  BlockCount:         ['nothing', 'count'],
  OperandBundle:      ['nothing', 'tag:tag * input:input'],
  BlockAddressUsers:  ['nothing', '* function:absolute'],
  DebugLocation:      ['location', 'line column scope:[node] inlinedAt:[node] ? isImplicit atomGroup atomRank'],
  DebugLocationAgain: ['location', ''],
  DebugValue:         ['debugRecord', `${VARIABLE} value:node`],
  DebugDeclare:       ['debugRecord', `${VARIABLE} value:node`],
  DebugDeclareValue:  ['debugRecord', `${VARIABLE} value:node`],
  DebugSimpleValue:   ['debugRecord', `${VARIABLE} value:typed`],
  DebugAssign:        ['debugRecord', `${VARIABLE} value:node id:node addressExpression:node address:node`],
  DebugLabel:         ['debugRecord', 'location:node label:node'],

  Unary:           ['value', 'value:typed operation ? flags', 'fneg'],
  Binary:          ['value', 'left:typed right:value operation ? flags', ''],
  Compare:         ['value', 'left:typed right:value predicate ? flags', ''],
  Cast:            ['value', 'value:typed type:type operation ? flags', ''],
  Freeze:          ['value', 'value:typed', 'freeze'],
  Select:          ['value', 'ifTrue:typed ifFalse:value condition:typed ? flags', 'select'],
  Phi:             ['value', 'type:type incoming:incoming ? flags', 'phi'],
  Gep:             ['value', 'flags source:type base:typed * index:typed', 'getelementptr'],
  ExtractElement:  ['value', 'vector:typed index:typed', 'extractelement'],
  InsertElement:   ['value', 'vector:typed element:value index:typed', 'insertelement'],
  Shuffle:         ['value', 'left:typed right:value mask:typed', 'shufflevector'],
  ExtractValue:    ['value', 'aggregate:typed * index', 'extractvalue'],
  InsertValue:     ['value', 'aggregate:typed element:typed * index', 'insertvalue'],
  Alloca:          ['value', 'type:type countType:type count:absolute alignment ? addressSpace', 'alloca'],
  Load:            ['value', `address:typed type:type ${ACCESS}`, 'load'],
  AtomicLoad:      ['value', `address:typed type:type ${ACCESS} ordering scope:scope`, 'load'],
  CompareExchange: ['value', `address:typed expected:typed value:value isVolatile ordering scope:scope ? failureOrdering
    isWeak alignment`, 'cmpxchg'],
  OldAtomicRmw:    ['value', 'address:typed value:value operation isVolatile ordering scope:scope ? alignment', 'atomicrmw'],
  AtomicRmw:       ['value', 'address:typed value:typed operation isVolatile ordering scope:scope ? alignment', 'atomicrmw'],
  VaArg:           ['value', 'listType:type list:value type:type', 'va_arg'],
  LandingPad:      ['value', 'type:type isCleanup count * clauseKind clause:typed', 'landingpad'],
  CatchPad:        ['value', 'parent:value count * argument:typed', 'catchpad'],
  CleanupPad:      ['value', 'parent:value count * argument:typed', 'cleanuppad'],
  CatchSwitch:     ['value', 'parent:value handlers:blocks ? unwind:block', 'catchswitch', ENDS_BLOCK],

  Call:       ['call', { '(flags & CallFlag.HasFastMath) != 0': `${CALL} fastMath call:call`, true: `${CALL} call:call` }, 'call'],
  Invoke:     ['call', `${CALL} normal:block unwind:block call:call`, 'invoke', ENDS_BLOCK],
  CallBranch: ['call', `${CALL} normal:block targets:blocks call:call`, 'callbr', ENDS_BLOCK],

  Store:          ['instruction', `address:typed value:typed ${ACCESS}`, 'store'],
  AtomicStore:    ['instruction', `address:typed value:typed ${ACCESS} ordering scope:scope`, 'store'],
  Fence:          ['instruction', 'ordering scope:scope', 'fence'],
  Return:         ['instruction', '? value:typed', 'ret', ENDS_BLOCK],
  Branch:         ['instruction', 'target:block ? otherwise:block condition:value', 'br', ENDS_BLOCK],
  Switch:         ['instruction', 'type:type value:value otherwise:block * case:absolute target:block', 'switch', ENDS_BLOCK],
  IndirectBranch: ['instruction', 'type:type address:value * target:block', 'indirectbr', ENDS_BLOCK],
  Unreachable:    ['instruction', '', 'unreachable', ENDS_BLOCK],
  Resume:         ['instruction', 'value:typed', 'resume', ENDS_BLOCK],
  CatchReturn:    ['instruction', 'pad:value target:block', 'catchret', ENDS_BLOCK],
  CleanupReturn:  ['instruction', 'pad:value ? unwind:block', 'cleanupret', ENDS_BLOCK],
};
