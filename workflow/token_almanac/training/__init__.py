"""Train tokenizers, and add tokens to existing ones. Start reading at `bpe`.

bpe, settings           The BPE trainer, and the model that it returns
word_counts             Counting the words of a stream, and mixing counts by weight
pair_index, pair_queue  The two data structures that make it fast
parity                  Parity-aware BPE, which evens out the cost of languages
wordpiece               WordPiece
other_algorithms        WordPiece, Unigram and simple baselines, for comparison with BPE
extending/              Continuing BPE from an existing tokenizer
rank_files              Saving for tiktoken
to_tokenizer_json       Converting and saving for the tokenizers library
transformers_folder     Saving an extension for transformers, helped by transformers_defaults
new_folder              Saving a new tokenizer for transformers and tiktoken
"""
