<container><rootfiles><rootfile full-path="partwise.xml"/></rootfiles></container>
