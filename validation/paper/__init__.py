"""The validator of the CUNY-BLENDER paper at TAC KBP 2012, sections 5 to 8."""
