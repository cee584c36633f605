// The settings that `--param` hands to a user's strategy.
import { usageError } from '../base/diagnostics.js';
import { printable } from '../base/names.js';
import type { Params, Strategy } from './custom.js';

/** Hands params to strategies and notes which they read, since one that none reads is most likely misspelt. @internal */
export class ParamWatch {
  readonly #unread: Set<string>;

  constructor(names: readonly string[]) {
    this.#unread = new Set(names);
  }

  bind(strategy: Strategy, values: Params): Strategy {
    const params = {};
    for (const [name, value] of Object.entries(values)) {
      const get = () => (this.#unread.delete(name), value);
      Object.defineProperty(params, name, { get, enumerable: true });
    }
    return (library) => strategy({ ...library, params });
  }

  checkAllWereRead(): void {
    const [name] = [...this.#unread].map(printable);
    if (name !== undefined) throw usageError(`no strategy takes --param ${name}: none read params.${name}`);
  }
}
