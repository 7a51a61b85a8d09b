VALUE = "no __init__"
