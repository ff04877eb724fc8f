app:
  name: Feedback digest
  description: Sorts a batch of readers' comments, and writes a digest for the week.
  mode: workflow
kind: app
version: 0.3.0
workflow:
  environment_variables: []
  graph:
    nodes:
      - id: start
        type: custom
        data:
          type: start
          title: Campaign
          variables: [{variable: campaign, type: text-input, required: true}]
      - id: fetch
        type: custom
        data:
          type: http-request
          title: Fetch comments
          method: get
          url: https://feedback.example/{{#start.campaign#}}
          error_strategy: fail-branch
      - id: split
        type: custom
        data:
          type: code
          title: Split into comments
          code_language: python3
          code: |
            def main(body: str) -> dict:
                return {"comments": body.splitlines()}
          variables: [{variable: body, value_selector: [fetch, body]}]
          outputs: {comments: {type: "array[string]"}}
      - id: any
        type: custom
        data:
          type: if-else
          title: Any comments?
          cases:
            - case_id: "true"
              logical_operator: and
              conditions: [{variable_selector: [split, comments], comparison_operator: not empty}]
      - id: each
        type: custom
        data:
          type: iteration
          title: Each comment
          is_parallel: true
          iterator_selector: [split, comments]
          output_selector: [gist, text]
          start_node_id: each-start
      - id: each-start
        type: custom-iteration-start
        parentId: each
        data: {type: iteration-start, title: ""}
      - id: gist
        type: custom
        parentId: each
        data:
          type: llm
          title: Name its topic and mood
          prompt_template: [{role: user, text: "Give the topic and mood of: {{#each.item#}}"}]
      - id: digest
        type: custom
        data:
          type: llm
          title: Write the digest
          desc: One paragraph for each topic, the most common first.
          prompt_template: [{role: user, text: "Write a digest of: {{#each.output#}}"}]
      - id: done
        type: custom
        data:
          type: end
          title: Digest
          outputs: [{variable: digest, value_selector: [digest, text]}]
      - id: nothing
        type: custom
        data: {type: end, title: No digest, outputs: []}
    edges:
      - {source: start, target: fetch, sourceHandle: source}
      - {source: fetch, target: split, sourceHandle: source}
      - {source: fetch, target: nothing, sourceHandle: fail-branch}
      - {source: split, target: any, sourceHandle: source}
      - {source: any, target: each, sourceHandle: "true"}
      - {source: any, target: nothing, sourceHandle: "false"}
      - {source: each-start, target: gist, sourceHandle: source}
      - {source: each, target: digest, sourceHandle: source}
      - {source: digest, target: done, sourceHandle: source}
