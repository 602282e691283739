from django.urls import path

from kbpassess.assessment.views import judging, kits

urlpatterns = [
    path("judge/", judging.judge_queue, name="judge"),
    path("history/", judging.show_history, name="history"),
    path("items/<int:pk>/", judging.judge_item, name="item"),
    path("items/<int:pk>/evidence/", judging.show_evidence, name="evidence"),
    path("items/<int:pk>/document/", judging.show_document, name="document"),
    path("kits/", kits.list_kits, name="kits"),
    path("kits/second-pass/", kits.open_next_board, name="next-board"),
    path("kits/<int:pk>/", kits.show_kit, name="kit"),
    path("kits/<int:pk>/classes/", kits.show_board, name="board"),
]
