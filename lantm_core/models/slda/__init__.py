"""NA-WE-SLDA (Hisano, 2019): LDA as message passing, steered by labels and word vectors."""
