// Run the kitoken tokenizer, and load the formats' libraries, inside the worker. This file imports
// nothing, because a worker has no import map.

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Decode base64, and then gunzip. */
async function unpack(base64) {
  const bytes =
    Uint8Array.fromBase64?.(base64) ?? Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function importPacked(base64) {
  const source = decoder.decode(await unpack(base64));
  return import(`data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`);
}

export async function loadEngine(files) {
  const kitoken = await importPacked(files["minimal_bg.js"]);
  const { instance } = await WebAssembly.instantiate(await unpack(files["minimal_bg.wasm"]), {
    "./minimal_bg.js": kitoken,
  });
  kitoken.__wbg_set_wasm(instance.exports);
  return {
    Kitoken: kitoken.Kitoken,
    toon: await importPacked(files["index.mjs"]),
    yaml: await importPacked(files["js-yaml.mjs"]),
    toml: await importPacked(files["stringify.js"]),
  };
}

class Vocabulary {
  /** `unsafe` lists the characters that kitoken normalises differently from our Python code. */
  constructor(encoder, unsafe) {
    this.encoder = encoder;
    this.unsafe = unsafe ? new RegExp(`[${unsafe}]`, "u") : null;
  }

  encode(text) {
    return this.encoder.encode(text, false);
  }

  decode(ids) {
    return decoder.decode(this.encoder.decode(ids, true));
  }

  bytesOf(id) {
    return this.encoder.decode(Uint32Array.of(id), true);
  }

  isValid() {
    return true;
  }

  /** Return {tokens, valid, preserved, pieces}, or {why} if the command might count otherwise. */
  measure(text, maxPieces = 0) {
    const character = this.unsafe?.exec(text)?.[0];
    if (character) {
      const code = character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
      return { why: `the text has U+${code}, which the page's engine normalises in another way` };
    }
    const ids = this.encode(text);
    // Some tokenizers add a space in front of the text, which decoding then gives back.
    const prefixLength = this.decode(this.encode("a")).startsWith(" ") ? 1 : 0;
    const preserved =
      this.decode(ids).slice(prefixLength).normalize("NFKC") === text.normalize("NFKC");
    const pieces = this.pieces(ids, maxPieces);
    if (pieces.length) pieces[0].text = pieces[0].text.slice(prefixLength);
    return { tokens: ids.length, valid: this.isValid(ids), preserved, pieces };
  }

  /** Group the first ids into pieces, so that a character split across tokens stays whole. */
  pieces(ids, maxPieces) {
    const groups = [];
    for (const id of ids) {
      const bytes = this.bytesOf(id);
      const continues = groups.length && (bytes[0] & 0xc0) === 0x80; // a UTF-8 continuation byte
      if (!continues && groups.length === maxPieces) break;
      if (!continues) groups.push({ bytes: [], ids: [] });
      groups.at(-1).bytes.push(...bytes);
      groups.at(-1).ids.push(id);
    }
    return groups.map((group) => ({
      text: decoder.decode(Uint8Array.from(group.bytes)),
      ids: group.ids,
    }));
  }
}

/** BERT's kind: tokens have no spaces, "##" continues a word, and [UNK] replaces a whole word. */
class WordPiece extends Vocabulary {
  #spelled = new Map();

  constructor(encoder, about) {
    super(encoder, "");
    this.about = about;
    this.#spelled.set(about.unknown, ` ${about.name}`);
  }

  /** Return a token's text, with a space in front unless it continues a word. */
  #spell(id) {
    if (!this.#spelled.has(id))
      this.#spelled.set(id, ` ${decoder.decode(super.bytesOf(id))}`.replace(/^ ##/, ""));
    return this.#spelled.get(id);
  }

  bytesOf(id) {
    return new TextEncoder().encode(this.#spell(id));
  }

  /** Decode as BERT does, with no space before . ? ! or a comma. */
  decode(ids) {
    return Array.from(ids, (id, index) =>
      index ? this.#spell(id).replace(/^ (?=[.?!,])/, "") : this.#spell(id),
    ).join("");
  }

  isValid(ids) {
    const unknown = ids.filter((id) => id === this.about.unknown).length;
    return unknown <= this.about.mostUnknown * ids.length;
  }
}

/** Load what report/browser/scripts.py wrote, and check that it encodes the probe text right. */
export async function loadVocabulary({ Kitoken }, { kit, probe, unsure, wordPiece }) {
  const encoder = new Kitoken(await unpack(kit));
  const vocabulary = wordPiece
    ? new WordPiece(encoder, wordPiece)
    : new Vocabulary(encoder, unsure);
  if (vocabulary.encode(probe.text).join() !== probe.ids.join())
    throw new Error("it miscounts its test text");
  return vocabulary;
}
