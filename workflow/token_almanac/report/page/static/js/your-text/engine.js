// Runs kitoken and TOON's library, in the worker. It imports nothing: a worker has no import map.

async function unpack(base64) {
  const bytes =
    Uint8Array.fromBase64?.(base64) ?? Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const library = async (base64) =>
  import(
    `data:text/javascript;charset=utf-8,${encodeURIComponent(decoder.decode(await unpack(base64)))}`
  );

export async function loadEngine(files) {
  const kitoken = await library(files["minimal_bg.js"]);
  const made = await WebAssembly.instantiate(await unpack(files["minimal_bg.wasm"]), {
    "./minimal_bg.js": kitoken,
  });
  kitoken.__wbg_set_wasm(made.instance.exports);
  return { Kitoken: kitoken.Kitoken, toon: await library(files["index.mjs"]) };
}

class Vocabulary {
  constructor(encoder, unsure) {
    this.encoder = encoder;
    this.unsure = unsure && new RegExp(`[${unsure}]`, "u");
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

  // {tokens, valid, preserved, pieces}, or {why} where the count might not be the command's.
  measure(text, shown = 0) {
    const [odd] = (this.unsure && this.unsure.exec(text)) || [];
    if (odd) {
      const code = odd.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
      return { why: `the text has U+${code}, which the page's engine normalises in another way` };
    }
    const ids = this.encode(text);
    // The tokenizer may put its own mark for the start of a word first.
    const added = this.decode(this.encode("a")).startsWith(" ") ? 1 : 0;
    const preserved = this.decode(ids).slice(added).normalize("NFKC") === text.normalize("NFKC");
    const pieces = this.pieces(ids, shown);
    if (pieces.length) pieces[0].text = pieces[0].text.slice(added);
    return { tokens: ids.length, valid: this.isValid(ids), preserved, pieces };
  }

  // The first pieces: whole characters, each with the ids that spell them.
  pieces(ids, most) {
    const groups = [];
    for (const id of ids) {
      const bytes = this.bytesOf(id);
      const continues = groups.length && (bytes[0] & 0xc0) === 0x80;
      if (!continues && groups.length === most) break;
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

// Its tokens hold no spaces, and one may stand for a whole word that it doesn't know.
class WordPiece extends Vocabulary {
  #spelled = new Map();

  constructor(encoder, about) {
    super(encoder, "");
    this.about = about;
    this.#spelled.set(about.unknown, ` ${about.name}`);
  }

  #spell(id) {
    if (!this.#spelled.has(id))
      this.#spelled.set(id, ` ${decoder.decode(super.bytesOf(id))}`.replace(/^ ##/, ""));
    return this.#spelled.get(id);
  }

  bytesOf(id) {
    return new TextEncoder().encode(this.#spell(id));
  }

  // As BERT's decoder does, with no space before a full stop and its like.
  decode(ids) {
    return Array.from(ids, (id, at) =>
      at ? this.#spell(id).replace(/^ (?=[.?!,])/, "") : this.#spell(id),
    ).join("");
  }

  isValid(ids) {
    return (
      ids.filter((id) => id === this.about.unknown).length <= this.about.mostUnknown * ids.length
    );
  }
}

export async function loadVocabulary({ Kitoken }, { kit, probe, unsure, wordPiece }) {
  const encoder = new Kitoken(await unpack(kit));
  const vocabulary = wordPiece
    ? new WordPiece(encoder, wordPiece)
    : new Vocabulary(encoder, unsure);
  if (vocabulary.encode(probe.text).join() !== probe.ids.join())
    throw new Error("it miscounts its test text");
  return vocabulary;
}
