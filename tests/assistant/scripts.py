"""Replies for a scripted model that debugs the demo's repository."""

import json

from nib_assistant.debug.demo import FILES, ScriptedModel
from nib_assistant.debug.patch import FileChange, Patch
from nib_assistant.models.chat import Answer, Function, ToolCall

COUNT, FOOTER_TESTS = "paging/count.py", "tests/test_footer.py"
DIAGNOSIS = f"The count is rounded down [{COUNT}:3]."


class Listening(ScriptedModel):
    """Takes texts and answers, and keeps each request as it was when it came."""

    def __init__(self, turns):
        self.turns = iter([Answer(text=each) if isinstance(each, str) else each for each in turns])
        super().__init__(self.turns)
        self.requests = []

    def complete(self, request):
        tools = [tool["function"]["name"] for tool in request.tools]
        self.requests.append(([each["content"] for each in request.messages], tools))
        return super().complete(request)

    def heard(self, request):
        return self.requests[request][0][-1]


def call(tool, times=1, **arguments):
    function = Function(name=tool, arguments=json.dumps(arguments))
    return Answer(calls=[ToolCall(id=str(n), function=function) for n in range(times)])


def edit(path, old, new):
    assert old in FILES[path]
    return FileChange(path, FILES[path].encode(), FILES[path].replace(old, new).encode())


def added(path, text):
    return FileChange(path, None, text.encode())


def proposing(*changes, diagnosis=DIAGNOSIS):
    return f"{diagnosis}\n\nThe fix:\n\n```diff\n{Patch(changes).text}```"


READ = call("read_code", targets=[COUNT])
FIX = edit(COUNT, "items // per_page", "-(-items // per_page)")
