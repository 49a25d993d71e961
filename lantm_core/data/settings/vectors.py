"""The pretrained vectors that the product offers by name."""

ENGLISH_VECTORS = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_VECTORS = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The only vectors that a project file or a shared server's visitor may ask for, with their MB.
NAMED_VECTORS = {ENGLISH_VECTORS: 92, MULTILINGUAL_VECTORS: 480}
