from django.urls import path

from kbpassess.review import views

urlpatterns = [
    path("review/", views.review_queue, name="review"),
    path("review/history/", views.show_history, name="link-history"),
    path("review/search/", views.search_base, name="search-base"),
    path("review/<int:pk>/", views.review_item, name="review-item"),
    path("review/<int:pk>/document/", views.show_document, name="review-document"),
    path("review/<int:pk>/alike/", views.offer_alike, name="review-alike"),
]
