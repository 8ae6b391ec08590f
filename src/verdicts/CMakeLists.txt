oddnote_module(verdicts USES io)
