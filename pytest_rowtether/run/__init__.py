"""Runs the rules and checks of a review, and sums up what they found."""
