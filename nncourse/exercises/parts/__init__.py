"""What the lessons' exercises are made from: inputs, wrong variants and statistical tests."""
