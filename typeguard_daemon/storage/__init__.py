"""Everything that TypeGuard keeps on disk or in the keyring."""
