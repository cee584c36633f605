// Demangles the part of the Itanium C++ ABI that builtin libraries use: overloads, namespaces, simple templates, vectors
// and address spaces. For anything else there is no answer, rather than a guess.

// prettier-ignore
const BUILTIN_TYPES: Record<string, string> = {
  v: 'void', w: 'wchar_t', b: 'bool', c: 'char', a: 'signed char', h: 'unsigned char', s: 'short', t: 'unsigned short',
  i: 'int', j: 'unsigned int', l: 'long', m: 'unsigned long', x: 'long long', y: 'unsigned long long', n: '__int128',
  o: 'unsigned __int128', f: 'float', d: 'double', e: 'long double', g: '__float128', z: '...', Dh: 'half',
  DF16_: '_Float16', Di: 'char32_t', Ds: 'char16_t', Du: 'char8_t', Dn: 'std::nullptr_t',
};
const DECLARATORS: Record<string, string> = { P: '*', R: '&', O: '&&' };
const INTEGER_SUFFIXES: Record<string, string> = { i: '', j: 'u', l: 'l', m: 'ul', x: 'll', y: 'ull' };
/** Substitutions can make the text grow exponentially, and nesting is recursive. */
const LONGEST = 2000;

class Unsupported extends Error {}
const UNSUPPORTED = new Unsupported();

interface Name {
  readonly text: string;
  /** Its last part, without template arguments. */
  readonly base: string;
  readonly hasReturnType: boolean;
  readonly qualifiers: string;
}

class Parser {
  #rest: string;
  readonly #substitutions: string[] = [];
  #templateArguments: string[] = [];

  constructor(text: string) {
    this.#rest = text;
  }

  name(isFunction = true): Name {
    const isNested = this.#take(/^N/) !== undefined;
    const qualifiers = isNested && this.#take(/^K/) ? ' const' : '';
    let [text, base, isTemplate, isStructor] = [this.#take(/^St/) ? 'std' : '', '', false, false];
    for (let isDone = false; !isDone;) {
      const isSubstituted = text === '' && this.#rest.startsWith('S');
      isTemplate = this.#rest.startsWith('I');
      if (isSubstituted) text = this.#substitution();
      else if (isTemplate) text += this.#templateList(isFunction);
      else {
        const structor = base === '' ? undefined : this.#take(/^(C[12]|D[012])/)?.[0];
        isStructor = structor !== undefined;
        base = structor ? `${structor[0] === 'D' ? '~' : ''}${base}` : this.#sourceName();
        text += `${text && '::'}${base}`;
      }
      isDone = isNested ? this.#take(/^E/) !== undefined : isTemplate || !this.#rest.startsWith('I');
      if (!isSubstituted && !(isDone && isFunction)) this.#remember(text);
    }
    return { text, base, hasReturnType: isTemplate && !isStructor, qualifiers };
  }

  encoding(): string {
    const { text, hasReturnType, qualifiers } = this.name();
    const types: string[] = [];
    while (this.#rest !== '') types.push(this.#type());
    if (types.length === 0) return text;
    const result = hasReturnType ? `${types.shift()} ` : '';
    return `${result}${text}(${types.join() === 'void' ? '' : types.join(', ')})${qualifiers}`;
  }

  #take(pattern: RegExp): RegExpExecArray | undefined {
    const match = pattern.exec(this.#rest) ?? undefined;
    if (match) this.#rest = this.#rest.slice(match[0].length);
    return match;
  }

  #expect<T>(value: T | undefined): T {
    if (value === undefined) throw UNSUPPORTED;
    return value;
  }

  #remember(text: string): string {
    if (text.length > LONGEST) throw UNSUPPORTED;
    this.#substitutions.push(text);
    return text;
  }

  #sourceName(): string {
    const length = Number(this.#expect(this.#take(/^L?([1-9]\d*)/))[1]);
    const name = this.#expect(length <= this.#rest.length ? this.#rest.slice(0, length) : undefined);
    this.#rest = this.#rest.slice(length);
    return name.startsWith('_GLOBAL__N') ? '(anonymous namespace)' : name;
  }

  #substitution(): string {
    const [, index] = this.#expect(this.#take(/^S([0-9A-Z]*)_/));
    return this.#expect(this.#substitutions[index === '' ? 0 : parseInt(index, 36) + 1]);
  }

  #templateList(isOwn: boolean): string {
    const list: string[] = [];
    for (this.#take(/^I/); !this.#take(/^E/);) {
      const [, type, minus, digits] = this.#take(/^L([bijlmxy])(n?)(\d+)E/) ?? [];
      if (type === 'b') list.push(String(digits !== '0'));
      else list.push(type ? `${minus && '-'}${digits}${INTEGER_SUFFIXES[type]}` : this.#type());
    }
    if (isOwn) this.#templateArguments = list;
    return `<${list.join(', ')}>`;
  }

  #type(): string {
    const builtin = this.#take(/^(DF16_|D[hisun]|[a-jl-ostv-z])/)?.[0];
    if (builtin) return BUILTIN_TYPES[builtin];
    if (/^S[0-9A-Z]*_(?!I)/.test(this.#rest)) return this.#substitution();
    if (/^[NS1-9]/.test(this.#rest)) return this.name(false).text;
    if (/^[UrVK]/.test(this.#rest)) return this.#remember(this.#qualifiedType());
    const [, declarator, lanes, parameter] = this.#expect(this.#take(/^(?:([PRO])|Dv(\d+)_|T(\d*)_)/));
    if (declarator) return this.#remember(this.#type() + DECLARATORS[declarator]);
    if (lanes) return this.#remember(`${this.#type()} vector[${lanes}]`);
    return this.#remember(this.#expect(this.#templateArguments[parameter === '' ? 0 : Number(parameter) + 1]));
  }

  #qualifiedType(): string {
    if (this.#take(/^U/)) {
      const qualifier = this.#sourceName();
      return `${this.#qualifiedType()} ${qualifier}`;
    }
    const [, restrict, volatile, constant] = this.#expect(this.#take(/^(r?)(V?)(K?)/));
    return `${this.#type()}${constant && ' const'}${volatile && ' volatile'}${restrict && ' restrict'}`;
  }
}

function parse<T>(name: string, read: (parser: Parser) => T): T | undefined {
  if (!name.startsWith('_Z') || name.length > LONGEST) return undefined;
  try {
    return read(new Parser(name.slice(2)));
  } catch (error) {
    if (error === UNSUPPORTED) return undefined;
    throw error;
  }
}

/** `_Z3sinf` is `sin(float)`. */
export function demangle(name: string): string | undefined {
  return parse(name, (parser) => parser.encoding());
}

/** What a programmer writes to call it: `sin` for every overload. A name that is not mangled is its own. */
export function plainName(name: string): string {
  return parse(name, (parser) => parser.name().base) ?? name;
}
