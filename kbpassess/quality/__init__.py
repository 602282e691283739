"""How a key is checked: agreement, adjudication, and each assessor's accuracy and pace."""
