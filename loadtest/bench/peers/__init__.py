"""The servers that Tessera is measured against on `walk`: Colyseus in two styles, and a floor in C."""
