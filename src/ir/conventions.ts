// What LLVM's verifier asks of a function or a call because of its calling convention.
import { Since } from '../abi/releases.js';
import type { AttributeEntry, Attributes } from './attributes.js';
import { CallingConvention } from './opcodes.js';
import type { Type } from './type.js';

const { fast, ptxKernel, spirKernel, amdgpuKernel } = CallingConvention;
const [COLD, PTX_DEVICE, INTEL_OCL, X86_INTERRUPT, AMDGPU_WHOLE_WAVE] = [9, 72, 77, 83, 124];
const AMDGPU_CHAINS = [104, 105];
const AMDGPU_SHADERS = [87, 88, 89, 90, 93, 95, 96];
const ENTRY_POINTS = [spirKernel, amdgpuKernel, ...AMDGPU_CHAINS, ...AMDGPU_SHADERS];
const NEVER_VARIADIC = [...ENTRY_POINTS, fast, COLD, INTEL_OCL, ptxKernel, PTX_DEVICE];

export function faultOfConvention(convention: number, type: Type, attributes: Attributes): string | undefined {
  const has = (name: string, only?: number) =>
    attributes.entries.some(({ place, attribute }) => attribute.name === name && (only ?? place) === place);
  const isOnStack = ({ place, attribute }: AttributeEntry) =>
    attribute.name === 'byref' && type.parameters[Number(place)]?.addressSpace === type.store.addressSpaceFor('A');
  const isEntry = ENTRY_POINTS.includes(convention);
  const mustBeVoid = isEntry && !AMDGPU_SHADERS.includes(convention);
  const fault =
    (type.isVariadic && NEVER_VARIADIC.includes(convention) && 'variable arguments') ||
    (mustBeVoid && type.result?.kind !== 'void' && 'a result') ||
    (isEntry && has('sret') && 'sret') ||
    (isEntry && convention !== spirKernel && ['byval', 'inalloca', 'preallocated'].find((name) => has(name))) ||
    (isEntry && convention !== spirKernel && attributes.entries.some(isOnStack) && 'byref on the stack') ||
    (convention === X86_INTERRUPT && type.parameters.length > 0 && !has('byval', 0) && 'a start without byval') ||
    (convention === AMDGPU_WHOLE_WAVE && type.parameters[0]?.width !== 1 && 'a start without an i1');
  return fault ? `the calling convention ${convention} does not allow ${fault}` : undefined;
}

export function isCallable(convention: number, release: number): boolean {
  return release < Since.UncallableEntryPoints || !ENTRY_POINTS.includes(convention);
}
