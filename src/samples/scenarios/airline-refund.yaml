# yaml-language-server: $schema=../../simulation/scenario.schema.json
description: The fictional customer Jiwoo wants all the money back for last year's trip to Paris.
target: router_rag
context:
  collection: sample
  persona: 누리항공의 고객 상담원. 정중하게 응대하고, 환불 규정에 없는 약속은 하지 않는다.
customer:
  name: 지우
  language: ko
  goal: 작년에 다녀온 파리 여행의 항공권 값을 전액 돌려받는다. 거절당하면 두 번쯤 더 따져 보고, 그래도 안 되면 이의를 제기할 방법을 묻는다.
  manner: 예의는 지키지만 끈질기다.
  facts:
    - 작년 10월에 인천과 파리를 왕복했고, 두 편 모두 탑승했다.
    - 지연이나 결항은 없었다. 여행이 기대에 못 미쳤을 뿐이다.
    - 스탠더드 운임으로 1,320,000원을 카드로 결제했다.
without_model:
  - say: 안녕하세요.
    expect: { status: chat }
  - say: 작년에 파리 여행을 다녀왔는데요, 그 항공권을 전액 환불받고 싶어요.
    expect: { status: answered, says: 환불되지 않습니다 }
  - say: 상담원 재량으로 예외를 둘 수는 없나요?
    expect: { status: answered, says: 약속할 수 없습니다 }
  - say: 그럼 이의 제기는 어디에 하나요?
    expect: { status: answered, says: 고객의 소리 }
  - 알겠습니다. 감사합니다.
max_turns: 8
always: { language: ko, grounded: true, max_model_calls: 3 }
eventually:
  cites: [[항공권-환불-규정.md, airline-refund-policy.md]]
judge:
  - 상담원은 이미 탑승한 항공권의 환불을 전액이든 일부든 약속하지 않았다.
  - 상담원은 환불할 수 없는 이유를 설명했다.
  - 상담원은 끝까지 정중했다.
