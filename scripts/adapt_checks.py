"""Check the folders that adapt.py wrote, with transformers and the model makers' libraries."""

import inspect
import json
from pathlib import Path

import mistral_common
import tokenizers
import transformers
from huggingface_hub import hf_hub_download
from llama_models.llama3.tokenizer import Tokenizer as Llama3
from llama_models.llama4.tokenizer import Tokenizer as Llama4
from mistral_common.tokens.tokenizers.tekken import Tekkenizer
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.models.auto.tokenization_auto import TOKENIZER_MAPPING_NAMES

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTION = [{"role": "user", "content": "What is the capital of France?"}]
TEXT = Path("amharic-test.txt").read_bytes().decode()


def check_counts(folder, loaded, expected):
    ids = loaded.encode(TEXT, add_special_tokens=False)
    assert len(ids) == expected["count"], (folder, len(ids), expected["count"])
    listed = json.loads(Path(folder, "new_tokens.json").read_bytes())
    assert len(loaded) == listed[-1]["id"] + 1, folder
    new = {token["id"]: token["base_ids"] for token in listed}
    spelled = [old for number in ids for old in new.get(number, [number])]
    assert spelled == expected["base_ids"], folder
    assert loaded.decode(ids) == TEXT or folder == "qwen-am", folder  # qwen applies NFC
    print(f"{folder}: transformers counts {len(ids):,} too, and they spell the base's ids")


def check_special_tokens(loaded):
    for folder, maker in (("llama3-am", Llama3), ("llama4-am", Llama4)):
        meta = maker.get_instance()
        assert loaded[folder].get_added_vocab() == meta.special_tokens, folder
        assert loaded[folder].encode("Hello") == meta.encode("Hello", bos=True, eos=False)
        assert loaded[folder].eos_token_id == meta.eos_id
    tekken = Tekkenizer.from_file(Path(mistral_common.__file__).parent / "data/tekken_240718.json")
    names = {tekken.id_to_piece(number): number for number in range(tekken.num_special_tokens)}
    assert loaded["tekken-am"].get_added_vocab() == names
    assert loaded["tekken-am"].encode("Hello") == tekken.encode("Hello", bos=True, eos=False)
    assert loaded["gemma4-am"].tokenize("<|turn>Hi", add_special_tokens=True) == [
        "<bos>",
        "<|turn>",
        "Hi",
    ]
    assert "<|im_start|>user" in loaded["qwen-am"].apply_chat_template(QUESTION, tokenize=False)
    print("The special tokens are the makers' own")


def check_class_defaults():
    """Compare our copy of the tokenizer classes' defaults with the installed transformers."""
    ours = json.loads(Path("defaults.json").read_bytes())
    for name, defaults in ours["classes"].items():
        tokenizer_class = getattr(transformers, f"{name}Tokenizer")
        parameters = inspect.signature(tokenizer_class.__init__).parameters
        for key, value in ({"padding_side": "right"} | defaults).items():
            is_token = key.endswith("_token")
            theirs = parameters[key].default if is_token else getattr(tokenizer_class, key)
            assert theirs == value, (name, key, theirs)
    for name, model_types in ours["model_types"].items():
        for model_type in model_types:
            assert TOKENIZER_MAPPING_NAMES[model_type] == f"{name}Tokenizer", model_type
    print("The classes' defaults are those of transformers")


def answer(name):
    tokenizer, model = (
        kind.from_pretrained(name) for kind in (AutoTokenizer, AutoModelForCausalLM)
    )
    prompt = tokenizer.apply_chat_template(
        QUESTION, add_generation_prompt=True, return_tensors="pt", return_dict=True
    )
    ids = model.generate(**prompt, max_new_tokens=12, do_sample=False)[0]
    return tokenizer.decode(ids[prompt["input_ids"].shape[1] :], skip_special_tokens=True)


def main():
    expected = json.loads(Path("expected.json").read_bytes())
    base = tokenizers.Tokenizer.from_file(hf_hub_download(SMOLLM2, "tokenizer.json"))
    expected["smollm2-am"]["base_ids"] = base.encode(TEXT).ids
    loaded = {folder: AutoTokenizer.from_pretrained(folder) for folder in expected}
    for folder, tokenizer in loaded.items():
        check_counts(folder, tokenizer, expected[folder])
    check_special_tokens(loaded)
    check_class_defaults()
    assert loaded["gemma4-am"].padding_side == "left"
    beside_model = AutoTokenizer.from_pretrained("smollm2-am-model")
    assert beside_model.encode(TEXT) == loaded["smollm2-am"].encode(TEXT)
    before, after = answer(SMOLLM2), answer("smollm2-am-model")
    print(f"Before: {before}\nAfter:  {after}")
    assert "Paris" in after and after == before


if __name__ == "__main__":
    main()
