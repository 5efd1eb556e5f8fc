"""Serve SmolLM2-360M-Instruct on loopback with Ollama, for the run in reports/reading.

    python scripts/small_model.py FOLDER [COMMAND ...]

The Hub's weights are converted once to an 8-bit GGUF file in FOLDER. The server then runs until
COMMAND ends, or without one until it is interrupted. Needs ollama and the gguf package.
"""

import json
import os
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
REVISION = "a10cc1512eabd3dde888204e902eca88bddb4951"
PORT = 8765
EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0
# The model's own chat template and system prompt. Ollama's default would penalise a repeated value.
MODELFILE = """FROM ./{weights}
TEMPLATE "<|im_start|>system
You are a helpful AI assistant named SmolLM, trained by Hugging Face<|im_end|>
<|im_start|>user
{{{{ .Prompt }}}}<|im_end|>
<|im_start|>assistant
"
PARAMETER repeat_penalty 1
PARAMETER num_ctx 2048
PARAMETER num_thread 1
"""


def tensors(path: Path):
    """Yield each tensor of a bfloat16 safetensors file. A bfloat16 is the top half of a float32."""
    data = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(data[:8], "little")
    for name, about in json.loads(bytes(data[8:start])).items():
        if name != "__metadata__":
            first, last = (start + offset for offset in about["data_offsets"])
            halves = data[first:last].view(np.uint16).reshape(about["shape"])
            yield name, (np.array(halves, np.uint32) << 16).view(np.float32)


def add_vocabulary(out: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([kinds.CONTROL if token in special else kinds.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(out)
    out.add_add_bos_token(False)


def convert(folder: Path, target: Path) -> None:
    """Convert the Hub's weights in `folder` to an 8-bit GGUF file."""
    config = json.loads((folder / "config.json").read_text("utf-8"))
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    out = gguf.GGUFWriter(target.with_suffix(".part"), "llama")
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads["q_proj"])
    out.add_head_count_kv(heads["k_proj"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    add_vocabulary(out, folder)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in tensors(folder / "model.safetensors"):
        if count := heads.get(name.split(".")[-2]):  # llama.cpp's RoPE pairs adjacent rows
            halves = weights.reshape(count, 2, -1, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        gguf_name = names.get_name(name, try_suffixes=[".weight"])
        if weights.ndim == 1:
            out.add_tensor(gguf_name, weights)
        else:
            out.add_tensor(gguf_name, gguf.quantize(weights, EIGHT_BITS), raw_dtype=EIGHT_BITS)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
    target.with_suffix(".part").rename(target)


def wait_for(server: subprocess.Popen) -> None:
    """Wait until Ollama answers, or exit if its process ends first."""
    while server.poll() is None:
        try:
            urllib.request.urlopen(f"http://127.0.0.1:{PORT}/api/version", timeout=5).close()
            return
        except OSError:
            time.sleep(1)
    sys.exit("Ollama ended before it could answer.")


def main(folder: Path, command: list[str]) -> int:
    weights = folder / "smollm2-360m-instruct-q8_0.gguf"
    if not weights.exists():
        wanted = ["*.json", "model.safetensors"]
        snapshot_download(MODEL, revision=REVISION, allow_patterns=wanted, local_dir=folder)
        convert(folder, weights)
    (folder / "Modelfile").write_text(MODELFILE.format(weights=weights.name))
    ollama_env = {"HOME": str(folder), "OLLAMA_HOST": f"127.0.0.1:{PORT}", "OLLAMA_NO_CLOUD": "1"}
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(
            ["ollama", "serve"], env=os.environ | ollama_env, stdout=log, stderr=log
        )
    try:
        wait_for(server)
        subprocess.run(
            ["ollama", "create", MODEL], cwd=folder, env=os.environ | ollama_env, check=True
        )
        return subprocess.call(command) if command else server.wait()
    finally:
        server.terminate()
        server.wait()


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
