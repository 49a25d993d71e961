"""LANTM (Wang et al., 2021): topics from the words of documents and the links between them."""
