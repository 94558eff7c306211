"""A PTX interpreter for tests, and the kernels that are run in it and on a GPU. docs/ptx.md describes them."""
