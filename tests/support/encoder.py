"""A tiny sentence encoder that knows the planted themes, and another word for four of them."""

from string import ascii_lowercase

from tests.support.planted import THEMES

SYNONYMS = {"sea": "ocean", "world": "planet", "park": "garden", "motor": "engine"}


def write_encoder(folder, width=16):
    """A text's vector leans to its themes: "oceanb" and "seac" differ only in a faint ending."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    endings = [f"##{letter}" for letter in ascii_lowercase]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *THEMES, *SYNONYMS, *endings]
    sizes = {"hidden_size": width, "intermediate_size": 8, "num_attention_heads": 1}
    with torch.random.fork_rng(), torch.no_grad():
        torch.manual_seed(0)
        model = BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes))
        model.embeddings.position_embeddings.weight.zero_()
        model.embeddings.token_type_embeddings.weight.zero_()
        table = model.embeddings.word_embeddings.weight
        table[:, -1] = 0.2  # what all the other pieces have in common
        for piece in (*THEMES, *SYNONYMS):
            table[pieces.index(piece)] = torch.eye(width)[THEMES.index(SYNONYMS.get(piece, piece))]
    model.save_pretrained(folder)
    BertTokenizer({piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    return str(folder)
