import { wellFormed } from "../../base/text.js";
import type { Native } from "./connect.js";

/** The globals for bytes: text encodings, base64 and randomness. */
export function createEncoding(native: Native): object {
  class TextEncoder {
    readonly encoding = "utf-8";

    encode(text: unknown = ""): Uint8Array {
      // Percent-encoding gives UTF-8, and `unescape` turns each of its bytes into one character.
      const binary = unescape(encodeURIComponent(wellFormed(String(text))));
      return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
    }
  }

  class TextDecoder {
    readonly encoding: string;
    readonly #options: TextDecoderOptions;

    constructor(label = "utf-8", options: TextDecoderOptions = {}) {
      this.encoding = native<{ encoding: string }>("decode", label, options, []).encoding;
      this.#options = options;
    }

    decode(input = new ArrayBuffer(0), options?: TextDecodeOptions): string {
      if (options?.stream) throw new TypeError("TextDecoder can't stream in a script.");
      const bytes = [...bytesOf(input)];
      return native<{ text: string }>("decode", this.encoding, this.#options, bytes).text;
    }
  }

  return {
    TextEncoder,
    TextDecoder,
    atob: (text: unknown) => native("atob", String(text)),
    btoa: (text: unknown) => native("btoa", String(text)),
    crypto: {
      randomUUID: () => native("randomUUID"),
      getRandomValues(array: ArrayBufferView): ArrayBufferView {
        if (!ArrayBuffer.isView(array)) throw new TypeError("getRandomValues needs a typed array.");
        bytesOf(array).set(native<number[]>("randomBytes", array.byteLength));
        return array;
      },
    },
  };
}

function bytesOf(source: ArrayBuffer | ArrayBufferView): Uint8Array {
  return ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
}
