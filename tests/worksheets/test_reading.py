import json

import pytest

from eptx.worksheets import limits
from eptx.worksheets.reading import open_sheet
from eptx.worksheets.sheet import ReadOptions, SheetError

A, B = "Mia has 1,250 pens. How many?", "Zoë has 2 caps. What is left?"


def texts(path, **options):
    return [row.text for row in open_sheet(path, ReadOptions(**options))[0].rows()]


@pytest.mark.parametrize("saved_on_windows", [False, True])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"{A}\n{B}"),
        ("a.txt", f"\n{A}\n\n\n{B}\n"),
        ("a.txt", f"{A.replace('. ', '.' + chr(10))}\n\n{B.replace('2 ', '2' + chr(10))}\n"),
        ("a.csv", f'id,Question\n1,"{A}"\n,\n2,{B}\n'),
        ("a.CSV", f"Week 3, problems;;\n\nNo; PROBLEM ;Answer\n1;{A};1,5\n2;{B};\n"),
        ("a.csv", f"text\n{A}\n{B}\n"),
        ("a.csv", f'Problems\nid,text\n1,"{A}"\n2,{B}\n'),
        ("a.csv", f'text,\n"{A}",\n{B},\n'),
        ("a.csv", f'Format,text\nid,question\n1,"{A}"\n2,{B}\n'),
        ("a.csv", f',question,format\n0,"{A}",oral\n1,{B},text\n'),
        ("a.csv", f',question,format\nx,"{A}",text\ny,{B},text\n'),
        ("a.txt", f"id\tquestion\tanswer\n1\t{A}\t4\n2\t{B}\t5\n"),
        ("a.txt", f"Week 3\nProblems\n{A}\n{B}\n"),
        ("a.txt", f"Problem 1\n{A}\nProblem 2\n{B}\n"),
        ("a.tsv", f"text\tnote\n{A}\n{B}\tx\n"),
        ("a.json", json.dumps([A, B])),
        ("a.json", json.dumps({"title": "t", "problems": [{"Text": A}, {"Text": B}]}, indent=1)),
        ("a.jsonl", f"{json.dumps({'question': A})}\n\n{json.dumps({'question': B})}\n"),
        ("stdin", f"{json.dumps({'text': A})}\n{json.dumps({'text': B})}\n"),
        ("stdin", f"id;text\n1;{A}\n2;{B}\n"),
        ("stdin", f"{A}\n{B}\n"),
    ],
)
def test_every_form_gives_the_same_problems(tmp_path, name, content, saved_on_windows):
    (tmp_path / name).write_bytes((f"\ufeff{content}".replace("\n", "\r\n") if saved_on_windows else content).encode())
    assert texts(tmp_path / name) == [A, B]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"text,question\na,b\n", "--column"),
        ("a.csv", b"id,story\n1,b\n", "'story'"),
        ("a.csv", f"id,text\n1,{A}\n".encode(), "row 2 has more cells"),
        ("a.csv", b'id,text\n1,"open\n2,b\n', "quote"),
        ("a.csv", b"question,answer\nTom has 1,250 pens. How many?\n", "row 2's problem runs on"),
        ("a.csv", b"question,\nTom has 95, 100 pens. How many?\n", "row 2's problem runs on"),
        ("a.csv", b"question\nWhat is 5 plus 3?,8\n", "row 2 has more cells"),
        ("a.tsv", b'question\tanswer\n"Big boxes hold 6. How many in 7?\t42\nWhat is 5 + 3?\t8\n', "row 2: a quote"),
        ("a.tsv", b'question\n"Big boxes hold 6. How many in 7?\nWhat is 5 + 3?\n', "row 2: a quote"),
        ("a.tsv", b'text\tid\n"Big 6 in 7?\t1\nTwice 5"\t2\n', "row 2: a quote"),
        ("a.txt", b"1\tWhat is 5 plus 3?\t8\n2\tWhat is 6 plus 3?\t9\n", "no header"),
        ("a.txt", b"Tom has 5 cats and 3 dogs.\n1. How many pets?\n2. How many legs?\n", "--split"),
        ("a.txt", b"Tom has 5 cats and 3 dogs.\nHow many pets?\nHow many legs?\n", "--split"),
        ("a.txt", bytes(range(256)), "--encoding"),
        ("a.txt", f"{A}\n{A}\n\nMia has\n2 pens.\nHow many?\n".encode(), "--split"),
        ("a.jsonl", b'{"text": "a"}\n{"text": \n', "line 2"),
        ("a.jsonl", b'{"text": 5}\n', "line 1"),
        ("a.xlsx", b"text", "not an xlsx"),
        ("a.docx", b"text", "--format"),
        ("a.txt", b"\n", "no problems"),
        ("a.csv", b"", "no problems"),
    ],
)
def test_the_cause_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SheetError, match=cause):
        texts(tmp_path / name)


def test_options_settle_what_is_ambiguous(tmp_path):
    (tmp_path / "a.dat").write_bytes(f"text;story\nx;{B}".encode("cp1252"))
    assert texts(tmp_path / "a.dat", column="Story", format="csv", encoding="cp1252") == [B]


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize(
    ("problem", "encoding"),
    [
        *[("Tom’s rope is 2½ m and costs £5. How much is ¼ m?", each) for each in ("cp1252", "utf-8", "utf-16")],
        *[("사과가 3개 있습니다. 2개를 더 사면 몇 개입니까?", each) for each in ("cp949", "utf-8", "utf-16")],
        ("What is 6×7?", "cp1252"),
        ("6×½?", "utf-8"),
        ("What is \x1b[2J\x07 5 × 3?", "utf-8"),
    ],
)
def test_what_excel_saves_needs_no_option(tmp_path, name, problem, encoding):
    (tmp_path / name).write_bytes(f"id\tquestion\tanswer\r\n1\t{problem}\t5\r\n".encode(encoding))
    assert texts(tmp_path / name) == [problem]


def test_a_named_encoding_is_not_overruled(tmp_path):
    (tmp_path / "a.txt").write_bytes(B.encode("cp1252"))
    with pytest.raises(SheetError, match="not utf-8 text"):
        texts(tmp_path / "a.txt", encoding="utf-8")


def test_a_single_column_keeps_its_commas_and_spaces(tmp_path):
    problems = ["A shop sold 120, 150 and 200 cakes. How many in all?", 'Tom says, "I have 1,250." Is it 5?']
    (tmp_path / "a.csv").write_text("\n".join(["question", *problems]))
    assert texts(tmp_path / "a.csv") == problems


def test_quotes_between_tabs(tmp_path):
    (tmp_path / "a.tsv").write_text('text\tid\n"Two\nlines?"\t1\nHalf of 12"?\t2\n"Big" is 6. Twice?\t3\n')
    assert texts(tmp_path / "a.tsv") == ["Two\nlines?", 'Half of 12"?', "Big is 6. Twice?"]


@pytest.mark.parametrize(
    "problems",
    [
        ["1. Add 12 and 5.", "2. Multiply 6 by 7.", "3. What is 20 minus 3?"],
        ["Add 12 and 5.", "Multiply 6 by 7.", "What is 20 minus 3?"],
        ["Q1. Share 12 among 3.", "Q2. Tom has 5 pens.\nHe loses 2.\nHow many are left?"],
        ["1) Tom's score is\n12. What is twice that?", "2) Take 4 from 9."],
        ["Tom, who has 12 apples, buys 5 more.\nHe then buys 3 bags of 4 apples. How many apples does he have?"],
        ["Ann, who is 9, has a cat which is 3.\nHer dog is 2 years older. How old is it?"],
        ["A pen costs $2 and a book costs $5. How much do\n3 pens and 4 books cost?"],
        ["A pen costs $2. How much would Ann pay when buying\n3 pens?", "What is 5 plus 3?"],
        ["On Monday a busy shop in town sold\n12 cakes and 4 pies. How many in all?", "What is 5 plus 3?"],
        ["Tom has 5 pens and loses 2.\nHow many are left?", "What is 5 plus 3?", "What is five plus two?"],
        ["Tom has 5 pens.\nHe buys 3. How many now?", "What is 5 plus 3?", "What is 6 plus 3?"],
        ["Dev and Lena have 61 cards.\nDev has 29. Who has more?", "Bo has 5 pens and\nbuys 3. How many now?"],
        ["3과 4의 합을 구하여라.", "과학책은 1.2 cm, 만화책은\n3.7 cm입니다. 두꺼운 책을 써 보세요."],
        ["what is 5 plus 3", "what is 6 times 7", "3 pens cost $6. how much is one?"],
        ["12 + 5", "6 x 7 =", "What is 9 - 2", "8 - 3 = ?"],
        ["What is 5 plus 3?", "No numbers here.", "What is 6 plus 3?"],
        ["사과가 3개 있습니다. 2개를 더 사면 모두 몇\n개입니까?", "3과 4의 합을 구하시오."],
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_where_problems_end_in_a_text_file(tmp_path, problems, gap):
    (tmp_path / "a.txt").write_text(gap.join(problems), encoding="utf-8")
    assert texts(tmp_path / "a.txt") == [each.replace("\n", " ") for each in problems]


def test_split_overrules_the_layout(tmp_path):
    (tmp_path / "a.txt").write_text("1. How much do\n2. 3 pens cost?")
    assert texts(tmp_path / "a.txt", split="lines") == ["1. How much do", "2. 3 pens cost?"]
    assert texts(tmp_path / "a.txt", split="paragraphs") == ["1. How much do 2. 3 pens cost?"]


@pytest.mark.parametrize(
    ("name", "head", "piece", "times", "cause"),
    [
        ("a.txt", "", "1 ", 1_000_000, "line 1 has more than 1,000,000 characters"),
        ("a.txt", "", "1 ", 20_000, "line 1 has more than 32,767 characters"),
        ("a.txt", "", "1\n", 100_001, "100,000 lines of text"),
        ("a.csv", "text,answer\n2 + 2,", "1 ", 20_000, "the answer to problem 1 has more than 32,767"),
        ("a.csv", "text", ",a", 20_000, "16,384 columns"),
        ("a.csv", "text" + ",a" * 9_999, "\n1", 201, "2,000,000 cells"),
        ("a.json", '["1"', ',"1"', 100_000, "100,000 problems"),
    ],
)
def test_limits(tmp_path, name, head, piece, times, cause):
    (tmp_path / name).write_text(head + piece * times + ("]" if name == "a.json" else ""))
    with pytest.raises(SheetError, match=cause):
        texts(tmp_path / name)


def test_a_file_past_the_size_limit(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(SheetError, match="50,000,000 bytes"):
        texts(tmp_path / "a.txt")
