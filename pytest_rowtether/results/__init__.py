"""What a review, a comparison and the gate found, as plain data, and the policy that gives their verdict."""
