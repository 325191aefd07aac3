^colou?r$
