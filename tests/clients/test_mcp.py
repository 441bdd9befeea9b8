"""The official Python client against `skillfind mcp`. SKILLFIND names the binary."""

import os
import tempfile
import unittest
from pathlib import Path

from mcp import Client, StdioServerParameters

CORPUS = Path(__file__).resolve().parents[2] / "corpus"


class OfficialClient(unittest.IsolatedAsyncioTestCase):
    async def test_both_eras(self):
        home = self.enterContext(tempfile.TemporaryDirectory())
        arguments = ["mcp", "--root", str(CORPUS)]
        server = StdioServerParameters(command=os.environ["SKILLFIND"], args=arguments, env={"HOME": home})
        for mode, version in [("auto", "2026-07-28"), ("legacy", "2025-11-25")]:
            async with Client(server, mode=mode) as client:
                self.assertEqual(client.protocol_version, version)
                self.assertEqual([tool.name for tool in (await client.list_tools()).tools], ["skill"])
                found = await client.call_tool("skill", {"query": "injection vulnerabilities"})
                self.assertTrue(found.content[0].text.startswith("- security-review"))
                loaded = await client.call_tool("skill", {"name": "commit"})
                self.assertTrue((CORPUS / "commit/SKILL.md").read_text().endswith(loaded.content[0].text))
                self.assertTrue((await client.call_tool("skill", {"name": "deploy"})).is_error)
                read = await client.read_resource("skill://security-review/references/sinks.md")
                self.assertIn("bound parameters", read.contents[0].text)
