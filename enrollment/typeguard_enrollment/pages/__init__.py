"""The wizard's pages, one step each."""
