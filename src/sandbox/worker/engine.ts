import variant from "@jitl/quickjs-ng-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
} from "quickjs-emscripten-core";
import { toError } from "../../base/to-error.js";
import { type Guest, type Host, type HostReply, SCRIPT_FILE } from "../bridge.js";
import { BRIDGE_CHARACTERS, figure, STACK_BYTES } from "../limits.js";

// scripts/build-sandbox.js fills these in.
declare const GUEST_SOURCE: string;
declare const WASM_BASE64: string;

const PAGE_BYTES = 65_536;
const INITIAL_PAGES = 256;

/** QuickJS's own memory limit doesn't hold, and a failed allocation can surface as anything. */
class BoundedMemory extends WebAssembly.Memory {
  exhausted = false;

  override grow(pages: number): number {
    // The flag stays set if `grow` throws. Emscripten then retries with less, which may clear it.
    this.exhausted = true;
    const previous = super.grow(pages);
    this.exhausted = false;
    return previous;
  }
}

/** One QuickJS context. It is never disposed of: its worker is terminated instead. */
export class Engine {
  readonly #vm: QuickJSContext;
  readonly #memory: BoundedMemory;
  #guest: QuickJSHandle;

  static async load(memoryBytes: number): Promise<Engine> {
    const wasmMemory = new BoundedMemory({
      initial: INITIAL_PAGES,
      maximum: Math.floor(memoryBytes / PAGE_BYTES),
    });
    const quickjs = await newQuickJSWASMModuleFromVariant(
      // The package's types describe its CommonJS build, where the variant is under `default`.
      newVariant(variant as unknown as QuickJSSyncVariant, {
        wasmModule: await compile(),
        wasmMemory,
      }),
    );
    return new Engine(quickjs.newContext(), wasmMemory);
  }

  private constructor(vm: QuickJSContext, memory: BoundedMemory) {
    this.#vm = vm;
    this.#memory = memory;
    this.#guest = vm.undefined;
    vm.runtime.setMaxStackSize(STACK_BYTES);
  }

  get outOfMemory(): boolean {
    return this.#memory.exhausted;
  }

  /** Sets up the script's globals. `check` runs now and then while a script computes. */
  install(host: Host, functions: readonly string[], check: () => void): void {
    const vm = this.#vm;
    const ask = vm.newFunction("ask", (request) =>
      vm.newString(JSON.stringify(answer(host, vm.getString(request)))),
    );
    const install = vm.evalCode(`(() => {${GUEST_SOURCE};return guest.install})()`, "guest.js");
    const names = vm.newString(JSON.stringify(functions));
    this.#guest = vm.callFunction(install.unwrap(), vm.undefined, ask, names).unwrap();
    vm.runtime.setInterruptHandler(() => void check());
  }

  start(code: string): void {
    // The wrapper shares the first line, so that line numbers are the script's own.
    const script = this.#vm.evalCode(`(async () => {${code}\n})`, SCRIPT_FILE, { type: "global" });
    if (script.error) this.#invoke("fail", [script.error]);
    else this.#invoke("start", [script.value]);
  }

  send(method: "settle" | "fire" | "finish", ...args: (number | string)[]): void {
    const vm = this.#vm;
    const handles = args.map((arg) =>
      typeof arg === "number" ? vm.newNumber(arg) : vm.newString(arg),
    );
    // Emscripten writes a string to address 0 when it can't allocate one.
    if (!this.outOfMemory) this.#invoke(method, handles);
  }

  /** Calls the guest, and then runs the promise jobs that follow from it. */
  #invoke(method: keyof Guest, args: QuickJSHandle[]): void {
    const called = this.#vm.callMethod(this.#guest, method, args);
    for (const handle of args) handle.dispose();
    if (!called.error) called.dispose();
    const { error } = called.error ? called : this.#vm.runtime.executePendingJobs();
    if (error) this.#vm.callMethod(this.#guest, "fail", [error]);
  }
}

async function compile(): Promise<WebAssembly.Module> {
  const binary = atob(WASM_BASE64);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  try {
    return await WebAssembly.compile(bytes);
  } catch (cause) {
    throw new Error(
      `WebAssembly is blocked. Add 'wasm-unsafe-eval' to "script-src" in the Content-Security-Policy.`,
      { cause },
    );
  }
}

function answer(host: Host, request: string): HostReply {
  try {
    if (request.length > BRIDGE_CHARACTERS) {
      throw new RangeError(
        `The input is over the limit of ${figure(BRIDGE_CHARACTERS)} characters.`,
      );
    }
    const [method, ...args] = JSON.parse(request) as [keyof Host, ...unknown[]];
    if (!Object.hasOwn(host, method)) throw new TypeError("There is no such request.");
    return { value: Reflect.apply(host[method], host, args) };
  } catch (thrown) {
    const { name, message } = toError(thrown);
    return { error: { name, message } };
  }
}
