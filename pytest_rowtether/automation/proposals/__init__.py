"""Profiles that an assistant has drafted, and that only a person can apply."""
