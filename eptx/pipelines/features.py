"""A result as `datasets` features. Left to guess, `dataset.map` fixes each column's type by its first thousand rows."""

from datasets import Features, Json, List, Value

_STRING, _FLOAT, _INTEGER = Value("string"), Value("float64"), Value("int32")
_ANSWERS = List(Json())  # whole numbers, decimals, nouns and times of day

RESULT_FEATURES = Features(
    {
        "status": _STRING,
        "answers": _ANSWERS,
        "answer_text": _STRING,
        "confidence": _FLOAT,
        "steps": List({"explanation": _STRING, "equation": _STRING, "value": Json()}),
        "numbers": List({"text": _STRING, "start": _INTEGER, "end": _INTEGER, "value": Json(), "explanation": _STRING}),
        "unknowns": List(
            {"name": _STRING, "value": Json(), "exact": _STRING, "asked": Value("bool"), "explanation": _STRING}
        ),
        "equations": List(_STRING),
        "message": _STRING,
    }
)
