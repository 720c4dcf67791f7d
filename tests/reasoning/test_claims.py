import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansang.reasoning.documents.claims import count_supported, unsupported


def rows(table: str) -> list[list[str]]:
    return [[cell.strip().replace("\\n", "\n") for cell in line.split(" :: ")] for line in table.strip().splitlines()]


# Each bears out the others.
SAME = rows("""
six :: 6 :: 여섯 개 :: ６ :: 6th :: sixth
forty-five :: 45 :: 마흔다섯 명 :: 사십오 명
twice :: 2회 :: 두 번 :: two times
half :: 50% :: 100분의 50 :: 절반 :: fifty percent :: 1/2
two-thirds :: 3분의 2 :: 2/3
a dozen :: 12 :: 열두 개 :: twelve
이틀 :: two days :: 48 hours
보름 :: 15 days :: 십오 일
삼십일 이내 :: 30 days :: thirty days :: 30-day
오만 원 :: 50,000 won :: 5만원 :: ₩50,000 :: KRW 50000 :: fifty thousand won
135억 달러 :: $13.5 billion :: $13.5B :: USD 13.5bn :: 13,500 million dollars
1만 6,790 :: 16,790 :: 16790명 :: １６，７９０ :: 1만6천790
12K :: 12,000 :: 1만 2천 :: 1.2만 :: twelve thousand
2억 2,600만 :: 226 million :: two hundred and twenty-six million
44억 3천만 미국 달러 :: $4.43 billion :: $4,430 million
1조 2천억 원 :: 1.2 trillion won :: 12,000억 원
a million :: 100만 :: 백만 명 :: 1M
two and a half million :: 250만
1.5 hours :: 90 minutes :: 1시간 30분 :: an hour and a half :: 한 시간 반 :: one and a half hours
2 weeks :: 14 days :: 2주 :: a fortnight
1 year :: 12 months :: 1년 :: one year :: 12개월
1.5 kg :: 1,500 g :: 1500그램
3 km :: 3,000 m :: 3킬로미터
$0.02 :: 2 cents :: 2센트
1.5배 :: 150% :: 1.5 times
3~5만 원 :: 30,000 to 50,000 won
$10-20 million :: 1,000만~2,000만 달러
오후 10시 :: 10 p.m. :: 22:00 :: 10PM :: 밤 열 시 :: 10:00 pm
noon :: 12:00 :: 정오 :: 낮 12시
오전 9시 반 :: 9:30 a.m. :: 09:30
오후 2~4시 :: 2-4 pm :: 14:00~16:00
2024. 8. 6. :: August 6, 2024 :: 2024년 8월 6일 :: 6 Aug 2024 :: 2024-08-06 :: 8/6/2024 :: the 6th of August 2024
2024.12.10~11 :: December 10-11, 2024 :: 2024년 12월 10일부터 11일까지 :: 10–11 December 2024
2024.10.28~11.02 :: October 28 to November 2, 2024
’24 :: 2024 :: 2024년
’24.10.8 :: October 8, 2024
2009–15 :: from 2009 to 2015
November :: 11월
in May :: 5월에
Q3 :: 3분기 :: third quarter
Q3 2023 :: 2023년 3분기 :: the third quarter of 2023
2025년 상반기 :: the first half of 2025
Mon-Fri :: 월~금 :: Monday through Friday :: 월요일부터 금요일까지
② :: 제2항 :: paragraph 2
제3조 :: Article 3 :: 3조에 따라
제60조제2항 :: Article 60(2)
GPT-3.5 :: GPT 3.5
Llama-3.2 :: 라마 3.2
044-202-7534 :: (044) 202-7534
18세 :: 18 years old :: aged eighteen
https://www.example.com/a/b :: example.com/a/b에서 :: [here](https://example.com/a/b).
help@example.com :: mailto:help@example.com :: Help@example.com으로
리비안_KR.md :: (리비안_KR.md에서)
""")

PASSING = rows("""
16억 5,800만 달러입니다. :: Year: 2022 | Revenue (million USD): 1,658
It was $1.658 billion in 2022. :: 연도: 2022 | 수익 (백만 USD): 1,658
It was about $1.66 billion. :: Revenue (million USD): 1,658
The cell says 1,658. :: Revenue (million USD): 1,658
It lost $6.752 billion. :: 순이익 (백만 USD): -6,752
It costs 3.5 million won. :: 금액(천원): 3,500
It costs 3.5 million won. :: (단위: 천원)\\n교재 3,500
It was $55 million. :: Revenue (in millions): $55
It was $55 million. :: (in millions, except per share)\\nRevenue $55
It opens at 9. :: 9시에 엽니다
6일에 엽니다. :: August 6
2015년에 수상했습니다. :: The car of 2015 won the prize.
It cuts CO2 and costs.¹² :: CO₂
It has about 17,000 staff. :: 16,790명
It has over 16,000 staff. :: 16,790명
It scored about 35%. :: 34.8%
It is open on Wednesday. :: Mon-Fri
It is open on Wednesday. :: 평일 운영
1주 40시간, 1일 8시간입니다. :: 40 hours per week and eight hours a day
It is 40 hours a week. :: 1주 간의 근로시간은 40시간
They get one day per month. :: 월 1일의 휴가
1st :: 첫째
1위입니다. :: It came first.
It opened in August 2024. :: 2024. 8. 6.
It opened on August 6. :: 2024. 8. 6.
It opened on October 8, 2024. :: 2024년 동향\\n10월 8일 개장
The R1T and Model 3 are cars. :: R1T와 Model 3는
See page 11 of law.pdf. :: docs/law.pdf p11
It is from 2023. :: report_2023.pdf
See example.com. :: https://example.com/a
It was founded in 2003, six years before 2009. :: 2003년 7월 설립. 2009년 6월 설립.
July 2003 is six years before June 2009. :: 2003년 7월 설립. 2009년 6월 설립.
3 nights at $40 cost $120. :: $40 a night, for 3 nights
89 and 65 make 154. :: 국어: 89 | 영어: 65
It has three colours: red, green and blue. :: red\\ngreen\\nblue
It has three colours, red, green, and blue. :: red\\ngreen\\nblue
빨강, 초록, 파랑 세 가지입니다. :: red\\ngreen\\nblue
There are three colours. :: It comes in red, green and blue.
There are three steps. :: - wash\\n- cut\\n- fry
It has two founders. :: Martin Eberhard와 Marc Tarpenning이 설립
""")

# A sentence, its source, and what the source lacks.
FAILING = rows("""
It has seven motors. :: 4개의 모터 :: seven
모터는 일곱 개입니다. :: four motors :: 일곱 개
It has two motors. :: It has four motors and a battery. :: two
It has two motors. :: The R1T and R1S have four motors. :: two
It has four colours, red, green and blue. :: red\\ngreen\\nblue :: four
삼십일 이내입니다. :: 14 days :: 삼십일
It takes one year. :: two years :: one year
It is the second largest. :: the third largest :: second
It is $25. :: 25 minutes :: $25
It is 25 hours. :: 25 minutes :: 25 hours
It is 25%. :: 25분 :: 25%
135억 원입니다. :: $13.5 billion :: 135억 원
It raised 13.5 million. :: 135억 :: 13.5 million
It earned $1,658. :: Revenue (million USD): 1,658 :: $1,658
It earned $1.75 billion. :: Revenue (million USD): 1,658 :: $1.75 billion
It has about 20 staff. :: 19명 :: 20
It was about 2020. :: 2021년 :: 2020
It is 3 trillion. :: 제3조 :: 3 trillion
It is 60 days. :: 제60조 :: 60 days
It was June 2024. :: 2023년 6월, 2024년 2월 :: June 2024
It was June 2024. :: June 2023 and March 2024 :: June 2024
It takes 15 days. :: 8월 15일 :: 15 days
It is GPT-4o. :: GPT-4 :: GPT-4o
It was August 7, 2024. :: 2024. 8. 6. 제7조 :: August 7, 2024
2024년 9월 6일입니다. :: August 6, 2024 :: 2024년 9월 6일
It is December 10-12. :: 2024.12.10~11 :: December 10-12
It was in October. :: 11월, 10명 :: October
It was Q4. :: 3분기, 4명 :: Q4
It ends at 10 a.m. :: 오후 10시 :: 10 a.m.
It ends at 11 pm :: 11:00-21:00 :: 11 pm
It opens on Sunday. :: 평일 :: Sunday
It is the R2T. :: R1T, R2 :: R2T
It is GPT-4. :: GPT-3.5 :: 4
Call 044-202-7535. :: 044-202-7534, 044-203-7535 :: 044-202-7535
See https://example.com/a/b. :: https://example.com/a :: https://example.com/a/b
See example.com/위키 :: example.com :: example.com/위키
See example.com.example.net. :: example.com :: example.com.example.net
See ample.com. :: example.com :: ample.com
See exаmple.com. :: example.com :: exаmple.com
See https://example.com@example.net :: https://example.com :: https://example.com@example.net
See [example.com](/login). :: example.com :: /login
Write to sales@example.com. :: help@example.com :: sales@example.com
See law.pdf. :: labor_law.pdf :: law.pdf
""")

SMALL_TALK = """
Hello! How may I help? May I ask which one you mean? No one knows; it is one of the best.
The two companies agree. First, give me a second. Second, have a nice day! One moment, please.
Ask once more, or ask a third party. I can read PDF files, e.g. reports from the U.S. and so on.
Thanks a million! Have a great weekend. Millions of people march on. Good morning, I am here.
안녕하세요! 좋은 하루 보내세요. 네, 천천히 말씀해 주세요. 만약 조건이 맞으면 두 회사 모두 가능합니다.
이 일은 사원이 한 일입니다. 오늘 세계 일부 구조를 열 수 있어요. 천만에요! 한 번 더 물어보세요.
이번 일만 끝나면 한 가지 알려 드릴게요. 만일 둘 중 하나라면 이 문서를 보세요. 백일장과 오일, 네 알겠습니다.
즐거운 한 주 되세요. 구조조정과 일조권, 이사회, 사회, 세대, 열대, 만족, 백서, 만세, 수십 명, 이 분야.
""".strip().splitlines()


@pytest.mark.parametrize("forms", SAME, ids=lambda forms: forms[0])
def test_forms_of_a_figure_bear_each_other_out(forms):
    assert [form for form in forms if not unsupported(form, "")] == []
    assert [(claim, source) for claim in forms for source in forms if unsupported(claim, source)] == []


@pytest.mark.parametrize(("sentence", "source"), PASSING)
def test_true_claims_pass(sentence, source):
    assert unsupported(sentence, source) == []


@pytest.mark.parametrize(("sentence", "source", "lacking"), FAILING)
def test_false_claims_fail(sentence, source, lacking):
    assert unsupported(sentence, source) == [lacking]


@pytest.mark.parametrize("text", SMALL_TALK)
def test_small_talk_has_no_figures(text):
    assert unsupported(text, "") == []


def test_operands_must_be_both_stated_and_in_the_source():
    sentence, stated = "That is six years earlier.", "One began in 2003, the other in 2009."
    assert unsupported(sentence, "2003년, 그 뒤 2009년", stated) == []
    assert unsupported(sentence, "2003년, 그 뒤 2009년") == ["six years"]
    assert unsupported(sentence, "2003년", stated) == ["six years"]


def test_count_supported_counts_the_figures_that_the_source_has():
    sentence = "It raised $13.5 billion in November 2021, with 40 staff."
    assert [count_supported(sentence, source) for source in ("", "135억 달러", "2021년 11월, 135억 달러")] == [0, 1, 2]


@pytest.mark.parametrize("piece", ["9", "1,", "1.", "1 ", "a.", "a-", "만", "one ", "](", "http://", "(천원) 1 ", " "])
def test_long_runs_are_quick(piece):
    text = piece * (10_000 // len(piece))
    began = time.process_time()
    unsupported(f"7 {text}", text)
    assert time.process_time() - began < 5


PIECES = [form for forms in SAME for form in forms] + list(" \n,.-~:/()$0만조이İſ٣²")
TEXTS = st.text() | st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@settings(max_examples=300)
@given(TEXTS)
def test_any_text_supports_itself(text):
    assert unsupported(text, text) == []


@given(TEXTS, TEXTS, TEXTS)
def test_never_raises(sentence, source, stated):
    assert all(unsupported(sentence, source, stated))
    assert count_supported(sentence, source) >= 0


@given(st.integers(0, 10**12), st.integers(1, 1000), st.sampled_from(["{} days", "${:,}", "{}명", "{}%"]))
def test_a_changed_number_fails(number, change, form):
    assert unsupported(form.format(number + change), form.format(number))


def test_a_count_is_no_price_and_a_product_needs_its_operands_beside_it():
    source = "There are six shower rooms. A pass costs $50. Staff get 17일."
    assert unsupported("A pass costs $6.", source) == ["$6"]
    assert unsupported("There are 50 shower rooms.", source) == ["50"]
    assert unsupported("You get a $300 voucher.", source, stated=source) == ["$300"]
    assert unsupported("Six passes at $50 cost $300, and staff get 17 vacation days.", source) == []
