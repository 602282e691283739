from django.urls import path

from kbpassess.quality.views import cases, figures

urlpatterns = [
    path("agreement/", figures.show_agreement, name="agreement"),
    path("assessors/", figures.show_assessors, name="assessors"),
    path("my-record/", figures.show_record, name="my-record"),
    path("adjudication/", cases.show_queue, name="adjudication"),
    path("adjudication/undo/", cases.undo_ruling, name="undo-ruling"),
    path("adjudication/<int:pk>/", cases.show_case, name="case"),
]
