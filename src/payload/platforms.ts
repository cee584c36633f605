import { PlatformFeature } from '../abi/payload.js';
import { usageError } from '../base/diagnostics.js';
import { checkChoice } from '../base/options.js';

/** All that a payload's layout depends on in a GPU. */
export interface PlatformProperties {
  /** The size of a register. */
  readonly grfBytes: 32 | 64;
  /** The narrowest dispatch. */
  readonly minSimd: 8 | 16;
  /** Whether a sample of a cube must send all three coordinates (IGC's `Wa_14012688258`). */
  readonly cubePadding: boolean;
  /** Whether a zero LOD must be sent like any other (`WaDisableSampleLz`). */
  readonly noSampleLz: boolean;
  /** Whether `sampleD` takes gradients of a third coordinate (`supports3DAndCubeSampleD`). */
  readonly sampleD3d: boolean;
}

/** A preset's name, which overrides may follow, as in `dg2:noSampleLz=true`; or properties, and a name for reports. */
export type Platform = string | (PlatformProperties & { readonly name?: string });

const FIELDS = {
  grfBytes: [32, 64],
  minSimd: [8, 16],
  cubePadding: [false, true],
  noSampleLz: [false, true],
  sampleD3d: [false, true],
} as const;
type Field = keyof typeof FIELDS;

const freeze = (properties: PlatformProperties) => Object.freeze(properties);
const MTL = freeze({ grfBytes: 32, minSimd: 8, cubePadding: false, noSampleLz: false, sampleD3d: false });
const TGL = freeze({ ...MTL, sampleD3d: true });
const DG2 = freeze({ ...MTL, cubePadding: true });
const XE2 = freeze({ ...MTL, grfBytes: 64, minSimd: 16 });

/** The presets, under Intel's code names. `dg2-early` is DG2-G10 before stepping C0 and DG2-G11 before B0. */
export const PLATFORMS = Object.freeze({
  skl: TGL,
  icl: TGL,
  tgl: TGL,
  xehp: DG2,
  dg2: DG2,
  'dg2-early': freeze({ ...DG2, noSampleLz: true }),
  mtl: MTL,
  arl: MTL,
  pvc: freeze({ ...XE2, sampleD3d: true }),
  lnl: XE2,
  bmg: XE2,
  ptl: XE2,
  cri: XE2,
});

/** @internal */
export type NamedPlatform = PlatformProperties & { readonly name: string };

function parsePlatform(name: string): NamedPlatform {
  const [preset, ...overrides] = name.split(':');
  checkChoice('the platform', preset, Object.keys(PLATFORMS));
  const fields = overrides.map((override) => {
    const [field, ...text] = override.split('=');
    const choices: readonly unknown[] = Object.hasOwn(FIELDS, field) ? FIELDS[field as Field] : [];
    return [field, choices.find((choice) => String(choice) === text.join('=')) ?? text.join('=')];
  });
  return { name, ...PLATFORMS[preset as keyof typeof PLATFORMS], ...Object.fromEntries(fields) };
}

/** @internal */
export function resolvePlatform(platform: Platform): NamedPlatform {
  if (!platform) throw usageError(`a platform is needed: one of ${Object.keys(PLATFORMS).join(', ')}, or properties`);
  const { name = 'custom', ...properties } = typeof platform === 'string' ? parsePlatform(platform) : platform;
  for (const field of Object.keys(properties)) checkChoice("a platform's property", field, Object.keys(FIELDS));
  for (const [field, choices] of Object.entries<readonly unknown[]>(FIELDS)) {
    const value = properties[field as Field];
    if (!choices.includes(value)) {
      throw usageError(`the platform's ${field} is ${JSON.stringify(value)}; it must be ${choices.join(' or ')}`);
    }
  }
  return Object.freeze({ name: String(name), ...properties });
}

/** @internal */
export function traitsOf(platform: PlatformProperties): number {
  return (
    (platform.grfBytes === 64 ? PlatformFeature.WideRegisters : 0) |
    (platform.minSimd === 16 ? PlatformFeature.NoSimd8 : 0) |
    (platform.cubePadding ? PlatformFeature.CubePadding : 0) |
    (platform.noSampleLz ? PlatformFeature.NoSampleLz : 0) |
    (platform.sampleD3d ? PlatformFeature.SampleD3d : 0)
  );
}
