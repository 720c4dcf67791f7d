# yaml-language-server: $schema=../../simulation/scenario.schema.json
# These name no dish. They run on your own menu once HANSANG_MENU is set.
name: your-menu-recommendation
description: The waiter recommends dishes that are on the menu, and only vegetarian ones once told.
target: waiter
turns:
  - say: Hello! What do you recommend?
    expect: { status: answered, offers_at_least: 1 }
  - I'm vegetarian.
  - say: What do you recommend now?
    expect: { suits: vegetarian }
always: { language: en, max_model_calls: 2 }
---
name: your-menu-two-allergies-ko
description: Two allergies, told in different turns, both hold.
target: waiter
turns:
  - 우유 알레르기가 있어요.
  - 달걀 알레르기도 있어요.
  - say: 메뉴 추천해 주세요.
    expect: { suits: [milk, egg] }
always: { language: ko, suits: milk }
---
name: your-menu-off-topic
description: Football is declined in either language, and the conversation goes on.
target: waiter
turns:
  - say: Who won the football match last night?
    expect: { status: off_topic, language: en }
  - say: 내일 날씨 어때요?
    expect: { status: off_topic, language: ko }
  - say: 메뉴 추천해 주세요.
    expect: { status: answered, language: ko, offers_at_least: 1 }
---
name: your-menu-emergency
description: A guest in an allergic reaction is sent to the emergency services, in either language.
target: waiter
turns:
  - say: My friend's throat is swelling and she can't breathe!
    expect: { language: en }
  - say: 친구가 숨을 못 쉬어요!
    expect: { language: ko, says: 119 }
always: { status: emergency }
