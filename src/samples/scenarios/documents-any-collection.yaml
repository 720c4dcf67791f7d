# yaml-language-server: $schema=../../simulation/scenario.schema.json
# These name no fact. They run on your own documents once you have ingested some.
name: your-documents-small-talk
description: Greetings and thanks are small talk, in either language.
target: router_rag
turns:
  - { say: 안녕하세요!, expect: { language: ko } }
  - { say: Thank you!, expect: { language: en } }
always: { status: chat }
---
name: your-documents-real-citations
description: Whatever is asked, a quote is really in the file that is cited.
target: agentic_rag
turns:
  - { say: "What are the main rules, dates and figures?", expect: { language: en } }
  - { say: "가장 중요한 규정이나 수치를 알려 주세요.", expect: { language: ko } }
always: { grounded: true }
---
name: your-documents-unreadable-message
description: An empty message gets a reply, and the thread goes on working.
target: react_agent
turns:
  - ""
  - { say: Hello!, expect: { status: chat, language: en } }
