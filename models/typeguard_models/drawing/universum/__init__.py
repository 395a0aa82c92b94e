"""Universum learning for signatures, after Tencer, Režnáková and Cheriet."""
