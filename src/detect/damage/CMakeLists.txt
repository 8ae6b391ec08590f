oddnote_module(damage USES core stats)
